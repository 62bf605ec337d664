"""A Qt 5 window that records its text in the folder given as an argument."""

import sys
from pathlib import Path

from PyQt5.QtWidgets import QApplication, QPlainTextEdit

app = QApplication([])
editor = QPlainTextEdit()


def on_text() -> None:
    (Path(sys.argv[1]) / "text").write_text(editor.toPlainText(), encoding="utf-8")


editor.textChanged.connect(on_text)
editor.setWindowTitle(sys.argv[2])
editor.show()
app.exec()
