"""Work on a whole corpus, with no index."""

import itertools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack, overload

from nearkin import _native
from nearkin._documents import Documents, Files, InMemory, files, paths_in, source_of
from nearkin._options import (
    DedupOptions,
    PairsOptions,
    Path,
    Paths,
    SignatureOptions,
    TrimOptions,
    TuneOptions,
)
from nearkin._vectors import Matrix, source_and_options

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray


class Removal(NamedTuple):
    """`kept` is an id if it is a reference's, an index's or a benchmark's document."""

    document: Any
    kept: Any
    similarity: float | None  # None for a document that shares words with a benchmark.


class Duplicates(NamedTuple):
    """Documents are named by their positions, or by their keys if they came in a mapping."""

    kept: list[Any]  # All that are not removed, in order, the unreadable included.
    removed: list[Removal]
    summary: dict[str, Any]


class Cut(NamedTuple):
    """Words that are cut, and the same words where they stay. Spans index the texts as given."""

    document: Any
    span: tuple[int, int]
    kept: Any  # An id if it is a reference's document.
    kept_span: tuple[int, int]


class Trimmed(NamedTuple):
    """Documents are named by their positions, or by their keys if they came in a mapping."""

    texts: Any  # A list, or a dict for a mapping. "" if no word is left, and None if unreadable.
    cuts: list[Cut]
    summary: dict[str, Any]


def _input_paths(documents: Any, output: Path | None) -> Any:
    """None for documents in memory. With an output folder, strings in a list are paths."""
    paths = paths_in(documents)
    if paths is not None or output is None:
        return paths
    if not isinstance(documents, list | tuple):
        raise TypeError("output needs a list of paths. Leave it out for documents in memory.")
    if not documents:
        raise ValueError("the list of paths is empty.")
    return list(documents)


def pairs(
    documents: Documents | Matrix, **options: Unpack[PairsOptions]
) -> list[tuple[Any, Any, float]]:
    """Every pair at or above `threshold` (0.8) as (earlier, later, similarity).

    Documents in memory are named by their positions, a mapping's by their keys, and those of files
    by their ids. The rows of a matrix are compared by cosine, at 0.99 by default.
    """
    found = _native.pairs(*source_and_options(documents, options))
    if not isinstance(documents, Mapping):
        return found
    keys = list(documents)
    return [(keys[i], keys[j], similarity) for i, j, similarity in found]


@overload
def dedup(documents: Paths, output: Path, **options: Unpack[DedupOptions]) -> dict[str, Any]: ...
@overload
def dedup(documents: Files, **options: Unpack[DedupOptions]) -> dict[str, Any]: ...  # type: ignore[overload-overlap]
@overload
def dedup(documents: InMemory | Matrix, **options: Unpack[DedupOptions]) -> Duplicates: ...
def dedup(
    documents: Any, output: Path | None = None, **options: Unpack[DedupOptions]
) -> Duplicates | dict[str, Any]:
    """Removes each document that is at or above `threshold` (0.8) with one that is kept.

    For documents in memory, says which stay. For files, does what `nearkin dedup` does with the
    folder `output`, and returns the summary. The rows of a matrix are compared by cosine, at 0.99
    by default.
    """
    if (paths := _input_paths(documents, output)) is not None:
        return _native.run("dedup", {"output": output, **options}, files(paths))[0]

    removed, count, summary = _native.duplicates(*source_and_options(documents, options))
    stays = bytearray(b"\1") * count
    for position, _, _ in removed:
        stays[position] = 0
    names = list(documents) if isinstance(documents, Mapping) else range(count)
    return Duplicates(
        list(itertools.compress(names, stays)),
        [Removal(names[i], names[k] if isinstance(k, int) else k, s) for i, k, s in removed],
        summary,
    )


@overload
def trim(documents: Paths, output: Path, **options: Unpack[TrimOptions]) -> dict[str, Any]: ...
@overload
def trim(documents: Files, **options: Unpack[TrimOptions]) -> dict[str, Any]: ...  # type: ignore[overload-overlap]
@overload
def trim(documents: InMemory, **options: Unpack[TrimOptions]) -> Trimmed: ...
def trim(
    documents: Any, output: Path | None = None, **options: Unpack[TrimOptions]
) -> Trimmed | dict[str, Any]:
    """Cuts each passage of `words` (50) words or more that also stands earlier.

    For documents in memory, gives what is left of each. For files, does what `nearkin trim` does
    with the folder `output`, and returns the summary.
    """
    if (paths := _input_paths(documents, output)) is not None:
        return _native.run("trim", {"output": output, **options}, files(paths))[0]

    texts, cuts, summary = _native.trim(source_of(documents), options)
    names = list(documents) if isinstance(documents, Mapping) else range(len(texts))
    return Trimmed(
        dict(zip(names, texts, strict=True)) if isinstance(documents, Mapping) else texts,
        [Cut(names[i], s, names[k] if isinstance(k, int) else k, ks) for i, s, k, ks in cuts],
        summary,
    )


def signatures(
    documents: Documents, **options: Unpack[SignatureOptions]
) -> "NDArray[numpy.unsignedinteger[Any]]":
    """A row for each document: `size` (128) MinHash values, or SimHash bits packed in uint64.

    Two rows agree in each MinHash value with probability equal to the Jaccard similarity, and in
    each SimHash bit with probability 1 - angle / pi.
    """
    import numpy

    rows: Any = _native.signatures(source_of(documents), options)
    return numpy.frombuffer(rows, f"u{rows.value_bytes}").reshape(-1, rows.row_values)


def tune(*paths: Path, **options: Unpack[TuneOptions]) -> dict[str, Any]:
    """Chooses the rows `r` and bands `t`, as `nearkin tune --json` does; `paths` are a sample."""
    return _native.run("tune", options, files(paths))[0]
