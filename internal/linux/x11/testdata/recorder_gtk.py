"""A GTK 3 window that records its input in the folder given as an argument.

F2 opens a modal dialog, F3 a menu, F4 quits, F5 pastes and F6 copies an image.
"""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GdkPixbuf, Gtk

folder = Path(sys.argv[1])
window = Gtk.Window(title=sys.argv[2], default_width=400, default_height=300)
view = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)
menu = Gtk.Menu()


def record(line: str, state: int = 0) -> None:
    names = (("ctrl+", 4), ("alt+", 8), ("shift+", 1), ("cmd+", 64))
    held = "".join(name for name, bit in names if state & bit)
    with (folder / "events").open("a", encoding="utf-8") as events:
        events.write(f"{held}{line}\n")


def on_key(_: Gtk.Widget, event: Gdk.EventKey) -> bool:
    name = Gdk.keyval_name(event.keyval)
    if event.is_modifier or name.startswith(("Shift", "Control", "Alt", "Meta", "Super", "ISO_", "Caps")):
        return True
    record(name, event.state)
    clipboard = Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD)
    if name == "F2":
        dialog = Gtk.Dialog(title="Question", transient_for=window, modal=True)
        dialog.add_button("OK", 1)
        dialog.run()
        dialog.destroy()
    elif name == "F3":
        menu.popup_at_widget(view, Gdk.Gravity.NORTH_WEST, Gdk.Gravity.NORTH_WEST, event)
    elif name == "F4":
        window.destroy()
    elif name == "F5":
        (folder / "pasted").write_text(clipboard.wait_for_text() or "", encoding="utf-8")
    elif name == "F6":
        clipboard.set_image(GdkPixbuf.Pixbuf.new(GdkPixbuf.Colorspace.RGB, False, 8, 300, 200))
    return bool(event.state & (4 | 8 | 64))


def on_button(_: Gtk.Widget, event: Gdk.EventButton) -> bool:
    record(f"{event.type.value_nick} {int(event.button)} {event.x:.0f},{event.y:.0f}", event.state)
    return True


def on_scroll(_: Gtk.Widget, event: Gdk.EventScroll) -> bool:
    record(f"scroll {event.direction.value_nick}", event.state)
    return True


def on_close(_: Gtk.Widget, __: Gdk.Event) -> bool:
    record("asked to close")
    return False


def on_text(buffer: Gtk.TextBuffer) -> None:
    (folder / "text").write_text(buffer.props.text, encoding="utf-8")


menu.append(Gtk.MenuItem(label="Choice"))
menu.show_all()
view.connect("key-press-event", on_key)
view.connect("button-press-event", on_button)
view.connect("button-release-event", on_button)
view.connect("scroll-event", on_scroll)
view.get_buffer().connect("changed", on_text)
scroller = Gtk.ScrolledWindow()
scroller.add(view)
window.add(scroller)
window.connect("delete-event", on_close)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
