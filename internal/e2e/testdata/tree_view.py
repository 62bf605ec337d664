"""A long, reorderable GTK 3 table that says in its title what last happened."""

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

window = Gtk.Window(title="Ready", default_width=400, default_height=400)
tasks = Gtk.ListStore(str, str, bool)
for number in range(3000):
    tasks.append([f"Task {number}", str(number), False])


def selected(selection: Gtk.TreeSelection) -> None:
    _, row = selection.get_selected()
    if row and tasks[row][0] != "Task 0":
        window.set_title(f"selected {tasks[row][0]}")


def ticked(_: Gtk.CellRendererToggle, path: str) -> None:
    tasks[path][2] = not tasks[path][2]
    window.set_title(f"ticked {tasks[path][0]}")


view = Gtk.TreeView(model=tasks, reorderable=True)
view.get_accessible().set_name("Tasks")
tick = Gtk.CellRendererToggle()
tick.connect("toggled", ticked)
view.append_column(Gtk.TreeViewColumn("Name", Gtk.CellRendererText(), text=0))
view.append_column(Gtk.TreeViewColumn("Number", Gtk.CellRendererText(), text=1))
view.append_column(Gtk.TreeViewColumn("Done", tick, active=2))
view.connect("row-activated", lambda _, path, __: window.set_title(f"opened {tasks[path][0]}"))
view.connect("drag-end", lambda *_: window.set_title(f"first {tasks[0][0]}"))
scroller = Gtk.ScrolledWindow()
scroller.add(view)
window.add(scroller)
window.show_all()
view.get_selection().connect("changed", selected)
Gtk.main()
