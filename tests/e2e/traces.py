"""Searches every byte of a folder, and all that is compressed in it, for what should be gone."""

import ctypes
import ctypes.util
import re
import sqlite3
from contextlib import closing

ZSTD = ctypes.CDLL(ctypes.util.find_library("zstd"))
ZSTD.ZSTD_findFrameCompressedSize.restype = ZSTD.ZSTD_decompress.restype = ctypes.c_ssize_t
MOST = 1 << 22


def frames(content):
    """What each whole zstd frame in the bytes holds."""
    plain = ctypes.create_string_buffer(MOST)
    for start in re.finditer(rb"\x28\xb5\x2f\xfd", content):
        rest = content[start.start() :][:MOST]
        size = ZSTD.ZSTD_findFrameCompressedSize(rest, ctypes.c_size_t(len(rest)))
        if size > 0:
            size = ZSTD.ZSTD_decompress(plain, ctypes.c_size_t(MOST), rest, ctypes.c_size_t(size))
            yield ctypes.string_at(plain, max(size, 0))


def contents(folder):
    for path in sorted(folder.rglob("*")):
        name = str(path.relative_to(folder))
        try:
            content = b"" if path.is_dir() else path.read_bytes()
        except FileNotFoundError:  # A running server has just removed it.
            continue
        yield name, b"\n".join([name.encode(), content, *frames(content)])
    if (folder / "server.db").exists():  # A row may span several pages.
        with closing(sqlite3.connect(folder / "server.db")) as database:
            for table in "results", "contents":
                for (content,) in database.execute(f"SELECT bytes FROM {table}"):
                    yield table, b"\n".join([content, *frames(content)])


def traces(folder, *needles):
    """The places that hold each, in any case."""
    found = {}
    for place, content in contents(folder):
        for needle in needles:
            if needle.lower().encode() in content.lower():
                found.setdefault(needle, set()).add(place)
    return found
