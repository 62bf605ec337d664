package bridge_test

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"log"
	"os"
	"path/filepath"

	"github.com/deskhand/deskhand/act"
	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/manage"
	"github.com/deskhand/deskhand/see"
)

// This writes a document in Mousepad and saves it, without taking the focus.
func Example() {
	defer onScratchDesktop()()
	ctx := context.Background()
	client, err := bridge.NewClient("deskhand")
	if err != nil {
		log.Panic(err)
	}
	if _, err := client.Launch(ctx, manage.Launch{App: "Mousepad"}); err != nil {
		log.Panic(err)
	}
	latest := act.Options{Snapshot: "latest"}
	typed, err := client.Type(ctx, act.Type{Text: "héllo 世界", Options: latest})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(typed.Outcome.State, "by", typed.Outcome.Mechanism)

	if _, err := client.MenuClick(ctx, act.MenuClick{Path: "File > Save As", Options: latest}); err != nil {
		log.Panic(err)
	}
	saved, err := client.DialogFile(ctx, act.DialogFile{Path: filepath.Join(os.Getenv("HOME"), "hello.txt"), Options: latest})
	if err != nil {
		log.Panic(err)
	}
	content, _ := os.ReadFile(saved.Result.SavedPath)
	fmt.Println(string(content))
	// Output:
	// confirmed_change by accessibility_value
	// héllo 世界
}

func ExampleClient_See() {
	defer onScratchDesktop()()
	ctx := context.Background()
	client, err := bridge.NewClient("deskhand")
	if err != nil {
		log.Panic(err)
	}
	launched, err := client.Launch(ctx, manage.Launch{App: "Mousepad"})
	if err != nil {
		log.Panic(err)
	}
	seen, err := client.See(ctx, see.Request{Target: see.Target{WindowID: launched.Result.WindowID}, Screenshot: true})
	if err != nil {
		log.Panic(err)
	}
	image, err := png.Decode(bytes.NewReader(seen.Files[0].Data))
	if err != nil {
		log.Panic(err)
	}
	fmt.Println("focus:", seen.Result.Focused.Role)
	fmt.Println("image:", image.Bounds().Size())
	// Output:
	// focus: textArea
	// image: (640,480)
}

// A refusal is an error with a code. Its outcome says that nothing was sent.
func ExampleClient_Click() {
	defer onScratchDesktop()()
	client, err := bridge.NewClient("deskhand")
	if err != nil {
		log.Panic(err)
	}
	clicked, err := client.Click(context.Background(), act.Click{On: "Save"})
	fmt.Println(desktop.AsError(err).Code, clicked.Outcome.State, clicked.Outcome.RetrySafe)
	// Output: SNAPSHOT_NOT_FOUND refused true
}
