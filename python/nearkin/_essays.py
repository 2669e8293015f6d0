"""Shared passages: between two texts, or across a class."""

import os
from collections.abc import Mapping
from typing import Any, Unpack

from nearkin import _native
from nearkin._documents import paths_in, source_of, utf8
from nearkin._options import CheckOptions, CompareOptions, Path, Paths, run, spell


def compare(a: Path, b: Path, **options: Unpack[CompareOptions]) -> dict[str, Any]:
    """The similarities and passages of two strings, or of two files given as `pathlib.Path`.

    The fields are those of `nearkin compare --json`. A passage's offsets index the strings.
    """
    import json

    found: list[dict[str, Any]]
    if not isinstance(a, os.PathLike) and not isinstance(b, os.PathLike):
        found = [json.loads(_native.compare(utf8(a), utf8(b), spell(options)))]
    elif isinstance(a, os.PathLike) and isinstance(b, os.PathLike):
        found = run("compare", [a, b], options)
    else:
        raise TypeError("give two strings or two paths.")
    if not found:
        raise ValueError(f"cannot compare {a} with {b}; the warning before this says why.")
    return found[0]


def check(
    submissions: Paths | Mapping[str, str], **options: Unpack[CheckOptions]
) -> list[dict[str, Any]]:
    """Checks files, folders and archives, or a mapping of names to texts.

    Returns a dictionary for each submission, with the fields of `nearkin check --json`.
    """
    if isinstance(submissions, Mapping):
        return run("check", ["texts"], options, source_of(submissions))
    return run("check", paths_in(submissions) or list(submissions), options)  # type: ignore[arg-type]
