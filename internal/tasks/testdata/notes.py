"""A small GTK 4 editor with a header bar and the toolkit's own file dialogs."""

from pathlib import Path

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk


class Notes(Gtk.Window):
    def __init__(self) -> None:
        super().__init__(title="Notes", default_width=640, default_height=400)
        view = Gtk.TextView()
        self.buffer = view.get_buffer()
        self.set_child(Gtk.ScrolledWindow(child=view))
        bar = Gtk.HeaderBar()
        for label, verb, action in (
            ("Open…", "_Open", Gtk.FileChooserAction.OPEN),
            ("Save As…", "_Save", Gtk.FileChooserAction.SAVE),
        ):
            button = Gtk.Button(label=label)
            button.connect("clicked", self.choose, verb, action)
            bar.pack_start(button)
        self.set_titlebar(bar)

    def choose(self, _button: Gtk.Button, verb: str, action: Gtk.FileChooserAction) -> None:
        dialog = Gtk.FileChooserDialog(title="Choose a file", transient_for=self, modal=True, action=action)
        dialog.add_button("_Cancel", Gtk.ResponseType.CANCEL)
        dialog.add_button(verb, Gtk.ResponseType.ACCEPT)
        dialog.set_default_response(Gtk.ResponseType.ACCEPT)
        dialog.connect("response", self.chosen)
        dialog.present()

    def chosen(self, dialog: Gtk.FileChooserDialog, response: int) -> None:
        if response == Gtk.ResponseType.ACCEPT:
            path = Path(dialog.get_file().get_path())
            if dialog.get_action() == Gtk.FileChooserAction.OPEN:
                self.buffer.set_text(path.read_text())
            else:
                path.write_text(self.buffer.props.text)
            self.set_title(f"{path.name} - Notes")
        dialog.destroy()


GLib.set_prgname("Notes")
Notes().present()
GLib.MainLoop().run()
