"""Covers the screen and grabs the keyboard, as lock screens do, and records keys."""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib, Gtk


def record(line: str) -> None:
    with (Path(sys.argv[1]) / "events").open("a", encoding="utf-8") as events:
        events.write(line + "\n")


def grab() -> bool:
    status = display.get_default_seat().grab(window.get_window(), Gdk.SeatCapabilities.ALL, False, None, None, None)
    if status == Gdk.GrabStatus.SUCCESS:
        record("locked")
    return status != Gdk.GrabStatus.SUCCESS


def on_key(_: Gtk.Widget, event: Gdk.EventKey) -> None:
    record(event.string)


display = Gdk.Display.get_default()
screen = display.get_monitor(0).get_geometry()
window = Gtk.Window(type=Gtk.WindowType.POPUP, default_width=screen.width, default_height=screen.height)
window.connect("key-press-event", on_key)
window.show()
GLib.timeout_add(10, grab)
Gtk.main()
