"""Serves desktop notifications, and shows the last one as a window's title."""

from typing import Any

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gio, GLib, Gtk  # noqa: E402

NAME = "org.freedesktop.Notifications"
INTERFACE = f"""<node><interface name="{NAME}">
<method name="GetCapabilities"><arg type="as" direction="out"/></method>
<method name="Notify">
<arg type="s"/><arg type="u"/><arg type="s"/><arg type="s"/><arg type="s"/>
<arg type="as"/><arg type="a{{sv}}"/><arg type="i"/><arg type="u" direction="out"/>
</method></interface></node>"""

window = Gtk.Window(title="Notifications")


def called(*call: Any) -> None:
    method, arguments, invocation = call[4:7]
    if method == "Notify":
        window.set_title(f"{arguments[3]} | {arguments[4]}")
        invocation.return_value(GLib.Variant("(u)", (1,)))
    else:
        invocation.return_value(GLib.Variant("(as)", (["body", "body-markup"],)))


bus = Gio.bus_get_sync(Gio.BusType.SESSION)
bus.register_object("/org/freedesktop/Notifications", Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0], called)
Gio.bus_own_name_on_connection(bus, NAME, Gio.BusNameOwnerFlags.NONE, lambda *_: window.show())
Gtk.main()
