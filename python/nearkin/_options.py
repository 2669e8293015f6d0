"""Keyword options. They are only spelled here: the program's own flags parse and check them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from nearkin import _native
from nearkin._documents import Source

Path: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = Path | Sequence[Path]
Hash: TypeAlias = Literal["minhash", "simhash"]


class Threads(TypedDict, total=False):
    threads: int


class Reading(Threads, total=False):
    format: Literal["auto", "text", "lines", "jsonl", "csv", "tsv"]
    text_field: str
    id_field: str
    encoding: str


class Shingling(TypedDict, total=False):
    shingle: int
    chars: int
    symbols: bool


class Weighting(TypedDict, total=False):
    weights: Literal["binary", "count"]


class Measuring(Weighting, total=False):
    threshold: float
    recall: float
    metric: Literal["jaccard", "cosine", "containment"]


class Banding(TypedDict, total=False):
    r: int
    t: int
    seed: int


class IndexOptions(Shingling, Measuring, Banding, Threads, total=False):
    hash: Hash | Literal["both"]


class QueryOptions(Measuring, total=False):
    top: int
    label: str


class QueryManyOptions(QueryOptions, Reading, total=False):
    pass


class PairsOptions(Shingling, Measuring, Banding, Reading, total=False):
    hash: Hash
    identical: bool
    exhaustive: bool
    memory: int | str


class DedupOptions(PairsOptions, total=False):
    keep: str
    reference: Paths
    index: Path
    decontaminate: Paths
    decontaminate_words: int
    decontaminate_field: str
    dry_run: bool
    annotate: bool
    overwrite: bool
    scheduler: str


class SignatureOptions(Shingling, Weighting, Reading, total=False):
    hash: Hash
    size: int
    seed: int


class TuneOptions(Shingling, Banding, Reading, total=False):
    hash: Hash
    threshold: float
    near: float
    far: float
    recall: float
    false_positive: float
    rule: Literal["and-or", "or-and", "majority"]
    audit: bool
    report: Path
    sample: int | str
    probes: int


class CompareOptions(Shingling, Weighting, Reading, total=False):
    pass


class CheckOptions(Shingling, Reading, total=False):
    sources: Paths
    index: Path
    no_peers: bool
    template: Paths
    roster: Path
    folder_per_student: bool
    add: bool
    label: str
    replace: bool
    report: Path
    csv: Path


def spell(options: Mapping[str, object]) -> list[bytes]:
    """True is a switch, False and None are left out, and a list repeats its flag."""
    words: list[bytes] = []
    for name, given in options.items():
        flag = b"--" + name.replace("_", "-").encode()
        for value in given if isinstance(given, list | tuple) else (given,):
            if value is True:
                words.append(flag)
            elif value is not None and value is not False:
                words += flag, os.fsencode(value if isinstance(value, os.PathLike) else str(value))
    return words


def run(
    command: str,
    paths: Iterable[Path],
    options: Mapping[str, object],
    submissions: Source | None = None,
) -> list[Any]:
    """The lines that the command prints with --json."""
    import json

    positional = [os.fsencode(path) for path in paths]
    words = [command.encode(), b"--json", *spell(options)]
    printed = _native.command([*words, b"--", *positional] if positional else words, submissions)
    return [json.loads(line) for line in printed.splitlines()]
