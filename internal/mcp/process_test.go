package mcp

import (
	"io"
	"os"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func TestPolledInputArrivesAndItsModeIsPutBack(t *testing.T) {
	var ends [2]int
	if err := syscall.Pipe(ends[:]); err != nil {
		t.Fatal(err)
	}
	reader, writer := os.NewFile(uintptr(ends[0]), "in"), os.NewFile(uintptr(ends[1]), "out")
	defer reader.Close()
	blocks := func() bool {
		flags, _ := unix.FcntlInt(uintptr(ends[0]), unix.F_GETFL, 0)
		return flags&unix.O_NONBLOCK == 0
	}

	in, undo := polled(reader)
	go func() {
		_, _ = io.WriteString(writer, "call")
		_ = writer.Close()
	}()
	if got, err := io.ReadAll(in); string(got) != "call" || err != nil || blocks() {
		t.Fatalf("read %q, %v; blocking: %t", got, err, blocks())
	}
	if undo(); !blocks() {
		t.Fatal("whoever reads the pipe next would not wait")
	}
}
