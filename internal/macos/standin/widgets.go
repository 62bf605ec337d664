package standin

import (
	"fmt"
	"slices"
	"strconv"
	"unicode/utf16"

	"github.com/deskhand/deskhand/desktop"
)

const rowHeight = 20

// Open gives app a standard window, which becomes its key window.
func (d *Desk) Open(app *App, title string, bounds desktop.Rect, children ...*Element) *Window {
	w := &Window{App: app, Bounds: bounds, Colour: 0xEEEEEE}
	closer := NewElement("AXButton", "", desktop.Rect{X: 8, Y: 6, Width: 14, Height: 14}).Set("AXSubrole", "AXCloseButton").
		On("AXPress", func(d *Desk) { d.Close(w) })
	w.Root = NewElement("AXWindow", title, desktop.Rect{}, append([]*Element{closer}, children...)...).
		Set("AXSubrole", "AXStandardWindow").Set("AXCloseButton", closer).Allow("AXMinimized", "AXFullScreen").
		On("AXRaise", func(d *Desk) { d.Show(w) })
	w.Root.Settable["AXMain"] = func(*Desk, any) {
		if app.Key == nil || app.Key.Parent != w {
			app.Key = w
		}
	}
	w.Root.Settable["AXPosition"] = func(_ *Desk, v any) { w.Bounds.X, w.Bounds.Y = whole(as[object](v)["a"]), whole(as[object](v)["b"]) }
	w.Root.Settable["AXSize"] = func(_ *Desk, v any) {
		w.Bounds.Width, w.Bounds.Height = whole(as[object](v)["a"]), whole(as[object](v)["b"])
	}
	app.Key = w
	return d.Show(w)
}

// OpenSheet asks "Are you sure?" in a sheet called Confirm, with OK and Cancel.
func (d *Desk) OpenSheet(parent *Window) *Window {
	sheet := &Window{App: parent.App, Parent: parent, Colour: 0xDDDDFF}
	sheet.Bounds = desktop.Rect{X: parent.Bounds.X + 100, Y: parent.Bounds.Y + 28, Width: 300, Height: 120}
	answer := func(title string, x int) *Element {
		return NewElement("AXButton", title, desktop.Rect{X: x, Y: 80, Width: 80, Height: 24}).On("AXPress", func(d *Desk) {
			d.Record("close", "Confirm", title)
			d.Close(sheet)
		})
	}
	cancel := answer("Cancel", 110)
	sheet.Root = NewElement("AXSheet", "Confirm", desktop.Rect{},
		Label("Are you sure?", desktop.Rect{X: 20, Y: 20, Width: 260, Height: 20}), cancel, answer("OK", 200)).Set("AXCancelButton", cancel)
	d.Record("open", "Confirm", "")
	parent.App.Key = sheet
	return d.Show(sheet)
}

// Label makes static text.
func Label(text string, frame desktop.Rect) *Element {
	return NewElement("AXStaticText", text, frame).Set("AXTitle", nil).Set("AXValue", text)
}

// Button makes a button that records a click and then does what is given.
func Button(title string, frame desktop.Rect, then ...func(*Desk)) *Element {
	return NewElement("AXButton", title, frame).On("AXPress", func(d *Desk) {
		d.Record("click", title, "")
		for _, do := range then {
			do(d)
		}
	})
}

// Checkbox makes a check box that records each change.
func Checkbox(title string, frame desktop.Rect) *Element {
	e := NewElement("AXCheckBox", title, frame).Set("AXValue", 0)
	return e.On("AXPress", func(d *Desk) {
		e.Set("AXValue", 1-as[int](e.Attributes["AXValue"]))
		d.Record("change", title, strconv.FormatBool(e.Attributes["AXValue"] == 1))
	})
}

// Field makes a text field that records each change. Even as a password field it
// tells its text, so that a test sees whether the backend withholds it.
func Field(title string, frame desktop.Rect) *Element {
	e := NewElement("AXTextField", title, frame).Set("AXValue", "").Set("AXSelectedTextRange", Selection{})
	e.Settable["AXValue"] = func(d *Desk, text any) {
		e.Set("AXSelectedTextRange", Selection{0, len(e.units())}).Settable["AXSelectedText"](d, text)
	}
	e.Settable["AXSelectedText"] = func(d *Desk, text any) {
		at, added := as[Selection](e.Attributes["AXSelectedTextRange"]), utf16.Encode([]rune(as[string](text)))
		value := string(utf16.Decode(slices.Replace(e.units(), at.Start, at.Start+at.Length, added...)))
		e.Set("AXValue", value).Set("AXSelectedTextRange", Selection{at.Start + len(added), 0})
		d.Record("change", title, value)
	}
	e.Settable["AXSelectedTextRange"] = func(_ *Desk, v any) {
		e.Set("AXSelectedTextRange", Selection{whole(as[object](v)["a"]), whole(as[object](v)["b"])})
	}
	e.Settable["AXFocused"] = func(d *Desk, _ any) {
		for _, other := range d.elements {
			if other.window == e.window {
				other.Set("AXFocused", other == e)
			}
		}
	}
	return e
}

func (e *Element) units() []uint16 { return utf16.Encode([]rune(e.Text("AXValue"))) }

func (e *Element) erase(d *Desk) {
	if at := as[Selection](e.Attributes["AXSelectedTextRange"]); at.Length == 0 && at.Start > 0 {
		e.Set("AXSelectedTextRange", Selection{at.Start - 1, 1})
	}
	e.Settable["AXSelectedText"](d, "")
}

// Slider makes a slider from 0 to 100 that records each change.
func Slider(title string, frame desktop.Rect, value float64) *Element {
	e := NewElement("AXSlider", title, frame).Set("AXValue", value).Set("AXMinValue", 0).Set("AXMaxValue", 100)
	move := func(d *Desk, to any) {
		e.Set("AXValue", to)
		d.Record("change", title, fmt.Sprint(to))
	}
	e.Settable["AXValue"] = move
	return e.On("AXIncrement", func(d *Desk) { move(d, as[float64](e.Attributes["AXValue"])+1) }).
		On("AXDecrement", func(d *Desk) { move(d, as[float64](e.Attributes["AXValue"])-1) })
}

// Table makes a scroll area, called title + " area", around a table whose rows are
// called Row 1 and so on. It records the row chosen and the offset.
func Table(title string, frame desktop.Rect, rows int) *Element {
	table := NewElement("AXTable", title, desktop.Rect{X: frame.X, Y: frame.Y, Width: frame.Width - 10, Height: rows * rowHeight})
	bar := NewElement("AXScrollBar", "", desktop.Rect{X: frame.X + frame.Width - 10, Y: frame.Y, Width: 10, Height: frame.Height}).Set("AXValue", 0)
	area := NewElement("AXScrollArea", title+" area", frame, table, bar).Set("AXTitle", nil).
		Set("AXContents", []*Element{table}).Set("AXVerticalScrollBar", bar)
	bar.Settable["AXValue"] = func(d *Desk, to any) {
		area.scrollTo(d, int(as[float64](to)*float64(table.Frame.Height-frame.Height)+0.5))
	}
	for i := range rows {
		name, place := fmt.Sprintf("Row %d", i+1), desktop.Rect{X: frame.X, Y: frame.Y + i*rowHeight, Width: table.Frame.Width, Height: rowHeight}
		row := NewElement("AXRow", name, place, NewElement("AXCell", "", place, Label(name, place))).Set("AXTitle", nil).
			On("AXScrollToVisible", func(d *Desk) { area.scrollTo(d, i*rowHeight) })
		row.Settable["AXSelected"] = func(d *Desk, _ any) {
			for _, other := range table.Children {
				other.Set("AXSelected", other == row)
			}
			d.Record("change", title, name)
		}
		table.Children = append(table.Children, row)
	}
	return area
}

func (e *Element) scrollTo(d *Desk, offset int) {
	content := e.Children[0]
	travel := content.Frame.Height - e.Frame.Height
	e.Scroll = min(max(offset, 0), travel)
	if bar := as[*Element](e.Attributes["AXVerticalScrollBar"]); bar != nil {
		bar.Set("AXValue", float64(e.Scroll)/float64(travel))
	}
	d.Record("scroll", content.name, strconv.Itoa(e.Scroll))
}

// Item makes a menu item that records its choice and closes the menus.
func Item(title string, then ...func(*Desk)) *Element {
	return NewElement("AXMenuItem", title, desktop.Rect{}).On("AXPress", func(d *Desk) {
		d.Record("menu", "Menu", title)
		d.closeMenus()
		for _, do := range then {
			do(d)
		}
	})
}

// WithMenu makes e open a menu of items. Like AppKit, it does not answer the
// press while the menu is open.
func (e *Element) WithMenu(items ...*Element) *Element {
	menu := NewElement("AXMenu", e.name+" menu", desktop.Rect{}, items...).Set("AXTitle", nil).On("AXCancel", (*Desk).closeMenus)
	e.Children, e.Errors["AXPress"] = []*Element{menu}, CannotComplete
	return e.On("AXPress", func(d *Desk) {
		if e.Fill != nil {
			menu.Children = e.Fill()
		}
		const width = 160
		for i, item := range menu.Children {
			item.Frame = desktop.Rect{Y: i * rowHeight, Width: width, Height: rowHeight}
		}
		bounds := desktop.Rect{X: e.bounds.X, Y: e.bounds.Y + e.bounds.Height, Width: width, Height: max(1, len(menu.Children)) * rowHeight}
		d.Show(&Window{App: e.app, Root: menu, Layer: menuLayer, Bounds: bounds, Colour: 0xFFFFFF})
	})
}

func (d *Desk) closeMenus() {
	d.Windows = slices.DeleteFunc(d.Windows, func(w *Window) bool { return w.Layer == menuLayer })
}

// PopUp makes a pop-up button that shows the first choice and records each change.
func PopUp(title string, frame desktop.Rect, choices ...string) *Element {
	e := NewElement("AXPopUpButton", title, frame).Set("AXValue", choices[0]).WithMenu()
	e.Fill = func() (items []*Element) {
		for _, choice := range choices {
			items = append(items, NewElement("AXMenuItem", choice, desktop.Rect{}).On("AXPress", func(d *Desk) {
				e.Set("AXValue", choice).Children[0].Children = nil
				d.Record("change", title, choice)
				d.closeMenus()
			}))
		}
		return items
	}
	return e
}
