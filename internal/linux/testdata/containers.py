"""GTK containers that hold more than they show: containers.py VERSION SCENE.

The title becomes "Ready" once the scene is at rest. Its first button, "Filter", leaves
every tenth row of a list.
"""

import sys
from collections.abc import Callable

import gi

VERSION, SCENE = sys.argv[1:]
gi.require_versions({"Gtk": f"{VERSION}.0", "Gdk": f"{VERSION}.0"})
from gi.repository import Gdk, GLib, Gtk

Step = Callable[[], object]
VERTICAL = Gtk.Orientation.VERTICAL


def put(parent: Gtk.Widget, *children: Gtk.Widget) -> Gtk.Widget:
    for child in children:
        getattr(parent, "add" if VERSION == "3" else "append" if hasattr(parent, "append") else "set_child")(child)
    return parent


def rows(holder: Gtk.Widget, count: int, top: float = 0) -> tuple[Gtk.Widget, Step]:
    """The first quarter of the rows are tall, so that no row is where its index suggests."""
    put(holder, *(Gtk.Button(label=f"Row {i}", height_request=120 if i < count // 4 else 40) for i in range(count)))
    scroller = put(Gtk.ScrolledWindow(vexpand=True), holder)
    bar, thin = scroller.get_vadjustment(), Gtk.Button(label="Filter")
    thin.connect("clicked", lambda _: holder.set_filter_func(lambda row: row.get_index() % 10 == 7))
    return put(Gtk.Box(orientation=VERTICAL), thin, scroller), lambda: bar.set_value(top * bar.get_upper())


def pages() -> tuple[Gtk.Widget, Step]:
    stack, notebook = Gtk.Stack(), Gtk.Notebook()
    for name in "Old page", "New page":
        stack.add_named(put(Gtk.Box(), Gtk.Button(label=name)), name)
    for name in "Old sheet", "New sheet":
        notebook.append_page(Gtk.Button(label=name), Gtk.Label(label="Sheet"))
    fading = put(Gtk.Revealer(transition_type=Gtk.RevealerTransitionType.CROSSFADE, transition_duration=0, reveal_child=True), Gtk.Button(label="Faded"))
    overlay = put(Gtk.Overlay(), put(Gtk.Box(), Gtk.Button(label="Under")))
    overlay.add_overlay(put(Gtk.Box(halign=Gtk.Align.END), Gtk.Button(label="Over")))

    def turn() -> None:
        stack.set_visible_child_name("New page")
        notebook.set_current_page(1)
        fading.set_reveal_child(False)

    return put(Gtk.Box(orientation=VERTICAL), stack, notebook, fading, overlay), turn


def after_frame(window: Gtk.Window, steps: list[Step]) -> None:
    def painted(clock: Gdk.FrameClock) -> None:
        clock.disconnect(handler)
        GLib.idle_add(advance)

    def advance() -> None:
        steps.pop(0)()
        if steps:
            after_frame(window, steps)

    handler = window.get_frame_clock().connect("after-paint", painted)
    window.queue_draw()


def main() -> None:
    if VERSION == "4":
        Gtk.init()
    body, step = {
        "pages": pages,
        "short list": lambda: rows(Gtk.ListBox(), 30),
        "flow": lambda: rows(Gtk.FlowBox(), 30),
        "long list": lambda: rows(Gtk.ListBox(), 3000),
        "scrolled box": lambda: rows(Gtk.Box(orientation=VERTICAL), 3000, top=0.6),
    }[SCENE]()
    window = put(Gtk.Window(title="Starting", default_width=400, default_height=500), body)
    window.show_all() if VERSION == "3" else window.present()
    after_frame(window, [step, lambda: None, lambda: window.set_title("Ready")])
    GLib.MainLoop().run()


main()
