"""Shows a toolkit's own file dialog, and does with the answer what an app would.

Usage: chooser.py gtk3|gtk4|qt5 open|save RECORD

The chosen path, or "cancelled", is written to RECORD. Qt appends ".txt" to a
name that has no extension.
"""

import sys
from pathlib import Path
from typing import Any

TOOLKIT, MODE, RECORD = sys.argv[1:]
TITLE = "Choose a file"


def finish(path: str | None) -> None:
    if path and MODE == "save":
        Path(path).write_text("saved")
    Path(RECORD).write_text(path or "cancelled")


def run_gtk() -> None:
    import gi

    gi.require_version("Gtk", "3.0" if TOOLKIT == "gtk3" else "4.0")
    from gi.repository import GLib, Gtk

    GLib.set_prgname("chooser")
    loop = GLib.MainLoop()
    owner = Gtk.Window(title="Chooser")
    owner.present()
    action = Gtk.FileChooserAction.SAVE if MODE == "save" else Gtk.FileChooserAction.OPEN
    dialog = Gtk.FileChooserDialog(title=TITLE, transient_for=owner, modal=True, action=action)
    dialog.add_button("_Cancel", Gtk.ResponseType.CANCEL)
    dialog.add_button("_" + MODE.capitalize(), Gtk.ResponseType.ACCEPT)
    dialog.set_default_response(Gtk.ResponseType.ACCEPT)
    if TOOLKIT == "gtk3":
        dialog.set_do_overwrite_confirmation(True)

    def answered(_dialog: Any, response: int) -> None:
        finish(dialog.get_file().get_path() if response == Gtk.ResponseType.ACCEPT else None)
        dialog.destroy()

    dialog.connect("response", answered)
    dialog.present()
    loop.run()


def run_qt() -> None:
    from PyQt5.QtWidgets import QApplication, QFileDialog, QWidget

    app = QApplication(["chooser"])
    owner = QWidget()
    owner.setWindowTitle("Chooser")
    owner.show()
    dialog = QFileDialog(owner, TITLE)
    dialog.setOption(QFileDialog.DontUseNativeDialog)
    if MODE == "save":
        dialog.setAcceptMode(QFileDialog.AcceptSave)
        dialog.setDefaultSuffix("txt")
    else:
        dialog.setFileMode(QFileDialog.ExistingFile)
    finish(dialog.selectedFiles()[0] if dialog.exec_() else None)
    app.exec_()


if TOOLKIT == "qt5":
    run_qt()
else:
    run_gtk()
