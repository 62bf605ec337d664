package standin

import (
	"fmt"

	"github.com/deskhand/deskhand/desktop"
)

// NewDesk is a Retina display with a plain one to its left, and these apps:
//
//   - Form, in the background, with the window Form. It holds the buttons Count
//     (which raises the label Counter), Nothing, Disabled and Open dialog (see
//     [Desk.OpenSheet]); the fields Name and Password; the check box Agree; the
//     pop-up Fruit; the slider Volume; the table Rows; and the canvas Pad. Its
//     File menu holds New, Save As…, Export > PDF, a disabled Print, Revert
//     (enabled only in front) and Recent > notes.txt (filled on opening). View
//     holds Word wrap. Its status item holds Pause.
//   - Browser, in front, built on Electron, with the window Page. Once woken that
//     shows the field Search and the button Go.
//   - Dock, whose items Form and Browser activate them.
//
// TextEdit and Safari are installed.
func NewDesk() *Desk {
	d := &Desk{
		Displays: []Display{
			{"Built-in Retina Display", rect(0, 0, 1440, 900), rect(0, 25, 1440, 815), 2},
			{"Side", rect(-800, 100, 800, 600), rect(-800, 100, 800, 600), 1},
		},
		Installed: []Installed{{"TextEdit", "com.apple.TextEdit", ".txt"}, {"Safari", "com.apple.Safari", "https:"}},
		Layout:    US(), Pointer: desktop.Point{X: 700, Y: 800}, held: map[string]bool{},
	}
	d.startForm()
	d.startBrowser()
	d.startDock()
	return d
}

func rect(x, y, width, height int) desktop.Rect {
	return desktop.Rect{X: x, Y: y, Width: width, Height: height}
}

func (d *Desk) startForm() {
	app := d.Start("Form", "com.example.form")
	line := func(n int) desktop.Rect { return rect(20, 10+30*n, 160, 24) }
	counter, count := Label("Counter", rect(200, 40, 100, 24)).Set("AXValue", "Count: 0"), 0
	caption := Label("Name:", rect(200, 160, 100, 24))
	d.Open(app, "Form", rect(100, 100, 600, 420),
		Button("Count", line(1), func(*Desk) {
			count++
			counter.Set("AXValue", fmt.Sprintf("Count: %d", count))
		}),
		counter,
		Button("Nothing", line(2)),
		Button("Disabled", line(3)).Set("AXEnabled", false),
		Button("Open dialog", line(4), func(d *Desk) { d.OpenSheet(d.Window("Form")) }),
		caption,
		Field("Name", line(5)).Set("AXTitle", nil).Set("AXTitleUIElement", caption).Set("AXFocused", true),
		Field("Password", line(6)).Set("AXSubrole", "AXSecureTextField"),
		Checkbox("Agree", line(7)),
		PopUp("Fruit", line(8), "Apple", "Banana", "Cherry"),
		Slider("Volume", line(9), 20),
		Table("Rows", rect(340, 40, 240, 100), 200),
		NewElement("AXUnknown", "Pad", rect(340, 200, 240, 150)),
	)
	// Apps keep windows like this one in reserve.
	d.Windows = append(d.Windows, &Window{ID: desktop.WindowID(d.next()), App: app, Bounds: rect(0, 400, 500, 500)})

	opener := func(title string) *Element { return NewElement("AXMenuItem", title, desktop.Rect{}) }
	recent := opener("Recent").WithMenu()
	recent.Fill = func() []*Element { return []*Element{Item("notes.txt")} }
	wrap := Item("Word wrap", func(d *Desk) { d.Find("Word wrap").Set("AXMenuItemMarkChar", "✓") })
	app.MenuBar = NewElement("AXMenuBar", "", rect(0, 0, 1440, 24),
		NewElement("AXMenuBarItem", "Apple", rect(10, 0, 30, 24)).WithMenu(Item("About This Mac"), Item("Shut Down…")),
		NewElement("AXMenuBarItem", "File", rect(100, 0, 40, 24)).WithMenu(
			Item("New").Set("AXMenuItemCmdChar", "N").Set("AXMenuItemCmdModifiers", 0),
			Item("Save As…").Set("AXMenuItemCmdChar", "S").Set("AXMenuItemCmdModifiers", 1),
			Item("").Set("AXEnabled", false),
			opener("Export").WithMenu(Item("PDF")),
			Item("Print").Set("AXEnabled", false),
			Item("Revert").Set("needs front", true),
			recent,
		),
		NewElement("AXMenuBarItem", "View", rect(140, 0, 40, 24)).WithMenu(wrap),
	)
	app.Extras = NewElement("AXMenuBar", "", rect(1300, 0, 24, 24),
		NewElement("AXMenuBarItem", "", rect(1300, 0, 24, 24)).WithMenu(Item("Pause")))
}

func (d *Desk) startBrowser() {
	app := d.Start("Browser", "com.example.browser")
	page := NewElement("AXWebArea", "Web page", rect(0, 30, 600, 370))
	d.Open(app, "Page", rect(760, 100, 600, 400), page).Colour = 0xFFCC00
	app.Root.Settable["AXManualAccessibility"] = func(*Desk, any) {
		if page.Children == nil {
			page.Children = []*Element{Field("Search", rect(20, 50, 300, 24)), Button("Go", rect(340, 50, 60, 24))}
		}
	}
	d.Activate(app)
}

func (d *Desk) startDock() {
	dock := d.Start("Dock", "com.apple.dock")
	dock.Background = true
	list := NewElement("AXList", "", rect(600, 840, 240, 60))
	for i, name := range []string{"Form", "Browser"} {
		list.Children = append(list.Children, NewElement("AXDockItem", name+" in the Dock", rect(600+60*i, 840, 60, 60)).Set("AXTitle", name).
			On("AXPress", func(d *Desk) { d.Activate(d.App(name)) }))
	}
	list.Children = append(list.Children, NewElement("AXDockItem", "", rect(720, 840, 10, 60)).Set("AXSubrole", "AXSeparatorDockItem"))
	dock.Root.Children = []*Element{list}
	const dockLayer = 20
	d.Show(&Window{App: dock, Layer: dockLayer, Bounds: d.Displays[0].Bounds, ClickThrough: true})
}
