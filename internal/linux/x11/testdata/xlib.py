"""Reads and arranges the X server's state through Xlib, for the tests to judge by."""

import ctypes
import sys
from ctypes import byref, c_int, c_ubyte, c_ulong, c_void_p

CORE_KEYBOARD = 0x100
INPUT_SHAPE = 2

xlib = ctypes.CDLL("libX11.so.6")
xlib.XOpenDisplay.restype = c_void_p
display = c_void_p(xlib.XOpenDisplay(None))


def state() -> None:
    """Prints what is held or locked."""
    record, keys = (c_ubyte * 32)(), (c_ubyte * 32)()
    xlib.XkbGetState(display, CORE_KEYBOARD, record)
    xlib.XQueryKeymap(display, keys)
    down = [code for code in range(256) if keys[code // 8] >> code % 8 & 1]
    print(f"modifiers={record[6]} group={record[0]} buttons={record[17]} keys={down}")


def lock(modifiers: str, group: str) -> None:
    xlib.XkbLockModifiers(display, CORE_KEYBOARD, 0xFF, int(modifiers))
    xlib.XkbLockGroup(display, CORE_KEYBOARD, int(group))


def press(device: str, *codes: str) -> None:
    """Holds keys down on one keyboard."""
    xinput, xtest = ctypes.CDLL("libXi.so.6"), ctypes.CDLL("libXtst.so.6")
    xinput.XOpenDevice.restype = c_void_p
    keyboard = c_void_p(xinput.XOpenDevice(display, c_ulong(int(device))))
    for code in codes:
        xtest.XTestFakeDeviceKeyEvent(display, keyboard, int(code), True, None, 0, c_ulong(0))


def left_handed() -> None:
    xlib.XSetPointerMapping(display, bytes([3, 2, 1, *range(4, 11)]), 10)


def unshape(window: str) -> None:
    """Lets clicks pass through a window."""
    ctypes.CDLL("libXext.so.6").XShapeCombineRectangles(display, c_ulong(int(window)), INPUT_SHAPE, 0, 0, None, 0, 0, 0)


def atom(name: str) -> c_ulong:
    return c_ulong(xlib.XInternAtom(display, name.encode(), False))


def paste(*targets: str) -> None:
    """Asks for several clipboard targets in one request and prints each."""
    root = c_ulong(xlib.XDefaultRootWindow(display))
    window = c_ulong(xlib.XCreateSimpleWindow(display, root, 0, 0, 1, 1, 0, c_ulong(0), c_ulong(0)))
    pairs = (c_ulong * (2 * len(targets)))(*(atom(name) for name in targets for _ in range(2)))
    xlib.XChangeProperty(display, window, atom("MULTIPLE"), atom("ATOM_PAIR"), 32, 0, pairs, len(pairs))
    xlib.XConvertSelection(display, atom("CLIPBOARD"), atom("MULTIPLE"), atom("MULTIPLE"), window, c_ulong(0))
    xlib.XNextEvent(display, (c_ulong * 24)())
    for name in targets:
        data = ctypes.c_char_p()
        unused = byref(c_ulong()), byref(c_int()), byref(c_ulong()), byref(c_ulong())
        xlib.XGetWindowProperty(display, window, atom(name), c_ulong(0), c_ulong(256), False, c_ulong(0), *unused, byref(data))
        print((data.value or b"refused").decode())


globals()[sys.argv[1].replace("-", "_")](*sys.argv[2:])
xlib.XSync(display, False)
