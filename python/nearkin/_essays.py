"""Shared passages: between two texts, or across a class."""

import os
from collections.abc import Mapping
from typing import Any, Unpack

from nearkin import _native
from nearkin._documents import are_file_names, files, paths_in, source_of, utf8
from nearkin._options import CheckOptions, CompareOptions, Path, Paths


def compare(a: Path, b: Path, **options: Unpack[CompareOptions]) -> dict[str, Any]:
    """The similarities and passages of two strings, or of two files given as `pathlib.Path`.

    The fields are those of `nearkin compare --json`. A passage's offsets index the strings.
    """
    if not isinstance(a, os.PathLike) and not isinstance(b, os.PathLike):
        if are_file_names([a, b]):
            raise ValueError(
                f"strings are texts, and both of these name files. Give Path({a!r}) and"
                f" Path({b!r}) to read them."
            )
        found = _native.compare(utf8(a), utf8(b), options)
    elif isinstance(a, os.PathLike) and isinstance(b, os.PathLike):
        found = _native.run("compare", {"a": a, "b": b, **options}, None)
    else:
        raise TypeError("give two strings or two paths.")
    if not found:
        raise ValueError("cannot compare the two; the warning before this says why.")
    return found[0]


def check(
    submissions: Paths | Mapping[str, str], **options: Unpack[CheckOptions]
) -> list[dict[str, Any]]:
    """Checks files, folders and archives, or a mapping of names to texts.

    Returns a dictionary for each submission, with the fields of `nearkin check --json`.
    """
    if isinstance(submissions, Mapping):
        return _native.run("check", options, source_of(submissions))
    paths: Any = paths_in(submissions) or submissions
    return _native.run("check", options, files(paths))
