package bridge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	startLimit = 10 * time.Second
	// launchVariable tells a new host how it was launched. Its launcher holds the
	// folder's lock, and waits for a byte on readyFD.
	launchVariable = "DESKHAND_LAUNCH"
	readyFD        = 3
	logSuffix      = ".log"
)

// Mode is how a host came to run, which decides when it ends.
type Mode string

// The modes.
const (
	// OnDemand was started by a command. It ends when idle, and makes way for
	// another build.
	OnDemand Mode = "on_demand"
	// Manual was started by hand, and runs until it is stopped.
	Manual Mode = "manual"
)

// programStamp changes when the file is replaced, as by an upgrade or a rebuild.
func programStamp(program string) string {
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return strconv.FormatInt(info.Size(), 36) + "-" + strconv.FormatInt(info.ModTime().UnixNano(), 36)
}

// environmentStamp covers what decides how a host reaches its desktop and where
// it finds the policy, so that one started with less does not serve for good.
func environmentStamp() string {
	values := []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS", "DESKHAND_DESKTOP"}
	for i, name := range values {
		values[i] = os.Getenv(name)
	}
	return digest(values...)
}

// Start runs the client's Program as a host, unless one is listening. Of many
// callers at once, one starts it and the others wait.
func (c *Client) Start(ctx context.Context, mode Mode) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	unlock, err := lockFolder(ctx, c.Socket)
	if err != nil {
		return err
	}
	defer unlock()
	conn, err := dial(ctx, c.Socket)
	if err == nil {
		return conn.Close()
	}
	if !errors.Is(err, ErrNoHost) {
		return err
	}
	if err := c.launch(ctx, mode); err != nil {
		return cannotListen(c.Socket, err)
	}
	return nil
}

func (c *Client) launch(ctx context.Context, mode Mode) error {
	logPath := c.Socket + logSuffix
	_ = os.Remove(logPath)
	log, err := os.OpenFile(logPath, os.O_RDWR|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	ready, signal, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = ready.Close() }()

	// The host outlives this call, so ctx must not end it.
	host := exec.CommandContext(context.WithoutCancel(ctx), c.Program, "daemon", "run", "--bridge-socket", c.Socket)
	host.Env = append(slices.DeleteFunc(os.Environ(), isCallersOwn), launchVariable+"="+string(mode))
	host.Dir, host.Stderr, host.ExtraFiles = "/", log, []*os.File{signal}
	host.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	keepDescriptors()
	if err := errors.Join(host.Start(), signal.Close()); err != nil {
		_ = os.Remove(logPath)
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = ready.SetReadDeadline(time.Now()) })()
	if _, err := ready.Read(make([]byte, 1)); err == nil {
		go func() { _ = host.Wait() }()
		return nil
	}
	_ = host.Process.Kill()
	exit := host.Wait()
	said, _ := io.ReadAll(io.NewSectionReader(log, 0, 1000))
	_ = os.Remove(logPath)
	if line, _, _ := bytes.Cut(said, []byte("\n")); len(line) > 0 {
		return fmt.Errorf("it said: %s", line)
	}
	return errors.Join(errors.New("it never became ready"), exit)
}

// isCallersOwn picks the variables that stand for one caller's flags.
func isCallersOwn(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return slices.Contains([]string{"DESKHAND_JSON", "DESKHAND_NO_REMOTE", "DESKHAND_BRIDGE_SOCKET", "DESKHAND_SESSION"}, name)
}

// keepDescriptors keeps what this process inherited from the host, which would
// otherwise hold a shell's pipes and locks open.
func keepDescriptors() {
	for _, fd := range descriptors() {
		if fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}

func descriptors() []int {
	dir, err := os.Open("/dev/fd")
	if err != nil {
		return nil
	}
	defer func() { _ = dir.Close() }()
	names, _ := dir.Readdirnames(0)
	var open []int
	for _, name := range names {
		if fd, err := strconv.Atoi(name); err == nil {
			open = append(open, fd)
		}
	}
	return open
}

// claim listens at socket, as a launched host or as one run in the foreground.
func claim(ctx context.Context, socket string) (*listener, Mode, error) {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	mode := Mode(os.Getenv(launchVariable))
	if mode == "" {
		unlock, err := lockFolder(ctx, socket)
		if err != nil {
			return nil, "", err
		}
		defer unlock()
		l, err := listen(ctx, socket)
		return l, Manual, err
	}
	// Apps that the host starts must not take themselves for launched hosts.
	_ = os.Unsetenv(launchVariable)
	l, err := listen(ctx, socket)
	if err == nil {
		// A launcher that has gone needs no answer.
		_, _ = syscall.Write(readyFD, []byte{1})
		_ = syscall.Close(readyFD)
	}
	return l, mode, err
}

// absoluteProgram finds program now, since the host starts in the root folder.
func absoluteProgram(program string) (string, error) {
	if filepath.IsAbs(program) {
		return program, nil
	}
	found, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(found)
}
