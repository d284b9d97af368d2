"""A virtual screen whose pixels can be watched, and whose mouse can be moved, whatever program runs on it."""

import ctypes
import os
import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

WIDTH, HEIGHT = 1920, 1200


class Screen:
    def __init__(self, name: str, frame_buffer: Path) -> None:
        self.name = name
        # It is an XWD file: a header, a table of colours, and the pixels.
        header = struct.unpack(">25I", frame_buffer.read_bytes()[:100])
        offset = header[0] + 12 * header[19]
        self.pixels = np.asarray(np.memmap(frame_buffer, "<u4", "r", offset, (HEIGHT, WIDTH)))
        self._x11 = ctypes.CDLL("libX11.so.6")
        self._xtest = ctypes.CDLL("libXtst.so.6")
        self._x11.XOpenDisplay.restype = ctypes.c_void_p
        self._display = ctypes.c_void_p(self._x11.XOpenDisplay(name.encode()))

    def move_mouse(self, y: int, x: int) -> None:
        self._xtest.XTestFakeMotionEvent(self._display, -1, x, y, ctypes.c_ulong(0))
        self._x11.XFlush(self._display)

    @contextmanager
    def holding_control(self) -> Iterator[None]:
        control_l = self._x11.XKeysymToKeycode(self._display, ctypes.c_ulong(0xFFE3)) & 0xFF
        self._xtest.XTestFakeKeyEvent(self._display, control_l, True, ctypes.c_ulong(0))
        try:
            yield
        finally:
            self._xtest.XTestFakeKeyEvent(self._display, control_l, False, ctypes.c_ulong(0))
            self._x11.XFlush(self._display)

    def turn_wheel(self) -> None:
        """By one notch, towards the user."""
        for pressed in (True, False):
            self._xtest.XTestFakeButtonEvent(self._display, 5, pressed, ctypes.c_ulong(0))
        self._x11.XFlush(self._display)


@contextmanager
def running(process: "subprocess.Popen[bytes]") -> Iterator["subprocess.Popen[bytes]"]:
    """Ends the process when the block does."""
    with process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def virtual_screen(folder: Path) -> Iterator[Screen]:
    readable, writable = os.pipe()
    options = ["-displayfd", str(writable), "-fbdir", str(folder), "-nolisten", "tcp"]
    command = ["Xvfb", *options, "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with running(subprocess.Popen(command, pass_fds=[writable], stderr=subprocess.DEVNULL)):
        os.close(writable)
        with os.fdopen(readable) as pipe:
            number = int(pipe.readline())
        yield Screen(f":{number}", folder / "Xvfb_screen0")
