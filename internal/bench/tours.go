package main

import (
	"fmt"
	"strings"

	"github.com/deskhand/deskhand/internal/testdesk"
)

// tour is a round of commands on one input. It leaves the input fit for another round.
type tour struct {
	key, name string
	desk      testdesk.Options
	open      func(*testdesk.Desk) *testdesk.App
	stops     []stop
}

// stop is one command of a tour. It gets the tour's window, if it takes one.
type stop struct {
	command string
	// flags are spelled as over MCP. In them "#" is the round's number, and "~" the home folder.
	flags map[string]string
	// want is text that the reply must hold.
	want string
	// unlisted is a stop that only prepares the next.
	unlisted bool
}

func do(command, want string, flags ...string) stop {
	s := stop{command: command, want: want, flags: map[string]string{}}
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		s.flags[name] = value
	}
	return s
}

func prepare(s stop) stop {
	s.unlisted = true
	return s
}

const confirmed = "confirmed_change"

func tours() []tour {
	return []tour{formTour(), appTour(), pageTour(), listTour(testdesk.GTK3, "GTK 3"), listTour(testdesk.GTK4, "GTK 4"), textTour(), displayTour(), crowdTour()}
}

func formTour() tour {
	openDialog := prepare(do("click", "Confirm", "on=Open dialog"))
	return tour{key: "form", name: "Qt 5 form", open: func(d *testdesk.Desk) *testdesk.App { return d.Form(testdesk.Qt5).App }, stops: []stop{
		do("see", "Count"), do("state", "Count"), do("text", "Row 200"), do("find", "Row 150", "query=Row 150"), do("verify", "satisfied", "text=Ready"),
		do("menu list", "Word wrap"), do("quick list", "save"), do("app list", "pid"), do("window list", "window"), do("screen list", "1920"),
		do("space list", "1"), do("system info", "x11"), do("permissions status", "granted"),
		do("click", confirmed, "on=Agree"), do("set-value", confirmed, "on=Name", "value=name #"), do("type", confirmed, "on=Email", "text=mail #", "clear=true"),
		do("select-text", confirmed, "on=Name", "text=name"), do("press", confirmed, "on=Name", "keys=x"), do("paste", confirmed, "on=Notes", "text=note #"),
		do("action", confirmed, "name=increment", "on=Volume"), do("scroll", confirmed, "on=Rows", "direction=down"),
		do("move", confirmed, "on=Count"), do("drag", "drag", "from=Drag me", "to=Drop here"), do("menu click", confirmed, "path=View > Word wrap"),
		do("batch", confirmed, `steps=[{"command":"set-value","on":"Name","value":"a#"},{"command":"set-value","on":"Email","value":"b#"},{"command":"click","on":"Agree"}]`),
		openDialog, do("dialog list", "Cancel"), do("dialog click", confirmed, "button=Cancel"), openDialog, do("dialog dismiss", confirmed),
		do("window move", confirmed, "x=1#", "y=90"), do("window resize", confirmed, "width=11#", "height=800"),
		do("window set-bounds", confirmed, "x=200", "y=100", "width=1200", "height=820"), do("window minimize", confirmed), do("window restore", confirmed),
		do("window maximize", confirmed), prepare(do("window restore", confirmed)), do("app hide", confirmed), do("app unhide", confirmed),
		do("space move-window", confirmed, "to=2"), do("space switch", confirmed, "to=2"), prepare(do("space move-window", confirmed, "to=1")),
		do("window focus", confirmed), do("app focus", "confirmed"),
		do("clipboard set", confirmed, "text=clip #"), do("clipboard get", "clip #"), do("clipboard save", "", "slot=a"), do("clipboard clear", confirmed),
		do("clipboard restore", confirmed, "slot=a"),
	}}
}

// appTour works on an editor that it starts itself.
func appTour() tour {
	const editor = "app=FeatherPad"
	return tour{key: "app", name: "FeatherPad", stops: []stop{
		do("app launch", confirmed, editor), prepare(do("type", confirmed, editor, "text=words")), do("quick", confirmed, editor, "alias=save"),
		do("dialog input", confirmed, editor, "field=File name", "text=x", "clear=true"), do("dialog file", "saved", editor, "path=~/note#.txt"),
		do("app relaunch", confirmed, editor), do("app quit", confirmed, editor),
		do("open", confirmed, editor, "target=~/note#.txt"), do("window close", confirmed, editor),
	}}
}

func pageTour() tour {
	// A row is seven nodes.
	return tour{key: "page", name: "Chromium, 50,000 nodes", open: func(d *testdesk.Desk) *testdesk.App { return d.Table(7200).App }, stops: []stop{
		do("see", "Open", "fresh=true"), do("state", "Open"), do("text", "Item 1"), do("find", "Open 7200", "query=Open 7200"),
		do("click", "Open 7200", "on=Open 7200"), do("verify", "satisfied", "text=Item 7200"), do("scroll", confirmed, "direction=down"),
	}}
}

func listTour(toolkit testdesk.Toolkit, name string) tour {
	return tour{key: string(toolkit) + "-list", name: name + " list, 3,000 rows", open: func(d *testdesk.Desk) *testdesk.App {
		return d.Containers(toolkit, "long list")
	}, stops: []stop{
		do("see", "Row", "fresh=true"), do("scroll", confirmed, "direction=down"), do("find", "Row 2999", "query=Row 2999"),
	}}
}

func textTour() tour {
	return tour{key: "text", name: "Mousepad, 1 MB of text", open: func(d *testdesk.Desk) *testdesk.App {
		var text strings.Builder
		for line := 1; text.Len() < 1<<20; line++ {
			fmt.Fprintf(&text, "Line %d of a long text, with Grüße and 世界 in it.\n", line)
		}
		return d.Mousepad(d.WriteFile("long.txt", text.String()))
	}, stops: []stop{
		do("see", "Line 1 ", "fresh=true"), do("state", "Line 1 "), do("text", "Line 1", "offset=900000"), do("find", "textArea", "query=Line 18000 of"),
		do("verify", "satisfied", "text=Line 18000 of"), do("type", confirmed, "text=round #"), do("clipboard set", confirmed, "file_path=~/long.txt"),
		do("clipboard get", "Line 1 "), prepare(do("clipboard clear", confirmed)),
	}}
}

func displayTour() tour {
	return tour{key: "4k", name: "Calc on a 4K display", desk: testdesk.Options{Width: 3840, Height: 2160}, open: func(d *testdesk.Desk) *testdesk.App {
		return d.Calc(d.WriteFile("figures.csv", figures()))
	}, stops: []stop{
		prepare(do("window maximize", "confirmed")), do("see", "3008", "fresh=true"), do("state", "3008"),
		do("see", "image", "no_elements=true", "fresh=true", "max_size=3840", "path=~/shot.png"),
		do("see", "image", "no_elements=true", "fresh=true", "max_size=1568", "path=~/shot.png"),
		do("see", "image", "annotate=true", "max_size=1568", "path=~/shot.png"), do("set-value", confirmed, "on=J3", "value=1#"),
	}}
}

func crowdTour() tour {
	return tour{key: "crowd", name: "GTK 3 form among 50 windows", open: func(d *testdesk.Desk) *testdesk.App {
		for range 49 {
			d.Xterm()
		}
		return d.Form(testdesk.GTK3).App
	}, stops: []stop{
		do("window list", "XTerm"), do("app list", "XTerm"), do("see", "Count", "fresh=true"), do("state", "Count"),
		do("click", confirmed, "on=Agree"), do("type", confirmed, "on=Name", "text=name #", "clear=true", "input_strategy=synthOnly"),
	}}
}
