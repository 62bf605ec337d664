package e2e_test

import (
	"fmt"
	"testing"

	"github.com/deskhand/deskhand/internal/testdesk"
	"github.com/deskhand/deskhand/receipts"
)

// These fields drop all but digits, though only once their app is idle.
const (
	digitsInGTK = `
import gi, sys
gi.require_version("Gtk", sys.argv[1])
from gi.repository import GLib, Gtk
window, field = Gtk.Window(title="Digits"), Gtk.Entry()
def changed(_):
    digits = "".join(filter(str.isdigit, field.get_text()))
    if digits != field.get_text():
        GLib.idle_add(field.set_text, digits)
field.connect("changed", changed)
(window.add if sys.argv[1] == "3.0" else window.set_child)(field)
field.show()
window.present()
GLib.MainLoop().run()
`
	digitsInQt = `
from PyQt5 import QtCore, QtWidgets
app = QtWidgets.QApplication([])
window = QtWidgets.QWidget(windowTitle="Digits")
field = QtWidgets.QLineEdit(window)
def changed(text):
    digits = "".join(filter(str.isdigit, text))
    if digits != text:
        QtCore.QTimer.singleShot(0, lambda: field.setText(digits))
field.textChanged.connect(changed)
window.show()
app.exec()
`
)

func TestAFieldThatIsCorrectedWhenItsAppIsIdleDoesNotPassAsSet(t *testing.T) {
	for name, script := range map[string][]string{"gtk3": {digitsInGTK, "3.0"}, "gtk4": {digitsInGTK, "4.0"}, "qt5": {digitsInQt}} {
		t.Run(name, func(t *testing.T) {
			desk := testdesk.Shared(t)
			a := agent{t, desk, desk.Launch("Digits", append([]string{"/usr/bin/python3", "-c"}, script...)...).Window}
			desk.Eventually("the field", func() bool { return a.call("see").Field("data.element_count") == "1" })
			for n := range 10 {
				// The second look is one that the host can use again.
				a.see()
				field := a.see().Elements[0].ID.String()
				a.ends(receipts.Partial, "set-value", fmt.Sprint("a", n), "--on", field, "--no-observe", "--wait-for", "30ms")
			}
			a.confirms("set-value", "42", "--on", a.see().Elements[0].ID.String(), "--no-observe")
		})
	}
}
