"""A window with System > Log Out (ctrl+alt+l), whose title counts the logouts."""

from itertools import count

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

GLib.set_prgname("session")
window = Gtk.Window(title="Session")
keys = Gtk.AccelGroup()
window.add_accel_group(keys)
logouts = count(1)

item = Gtk.MenuItem(label="Log Out…")
item.add_accelerator("activate", keys, *Gtk.accelerator_parse("<Control><Alt>l"), Gtk.AccelFlags.VISIBLE)
item.connect("activate", lambda _: window.set_title(f"Session {next(logouts)}"))
menu = Gtk.Menu()
menu.append(item)
bar = Gtk.MenuBar()
bar.append(Gtk.MenuItem(label="System", submenu=menu))
window.add(bar)
window.show_all()
Gtk.main()
