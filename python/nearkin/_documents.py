"""Tells the kinds of documents apart. The engine does all that is done for each document."""

import itertools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


Id: TypeAlias = str | int
Files: TypeAlias = str | os.PathLike[str] | Sequence[os.PathLike[str]]
InMemory: TypeAlias = (
    Iterable[str | None]
    | Iterable[tuple[Id, str | None]]
    | Iterable[Mapping[str, Any]]
    | Mapping[Any, str | None]
    | ArrowStream
)
Documents: TypeAlias = Files | InMemory

LONGEST_PATH = 4096


class Wanted(NamedTuple):
    """The fields that will be read. An empty name is none."""

    texts: list[str]
    id: str
    extra: str
    vector: str
    others: bool

    def among(self, columns: Iterable[Any]) -> list[Any]:
        """The columns that may hold them; all if none holds the text, for the error to list."""

        def holds(column: object, fields: Iterable[str]) -> bool:
            heads = tuple(f"{column}{step}".lower() for step in ".[")
            return any(f"{field}.".lower().startswith(heads) for field in fields if field)

        columns = list(columns)
        needed = [self.vector] if self.vector else self.texts
        if self.others or not any(holds(column, needed) for column in columns):
            return columns
        return [c for c in columns if holds(c, (*self.texts, self.id, self.extra, self.vector))]


class Source(NamedTuple):
    """One of the first four is set."""

    paths: list[bytes] | None = None
    items: Iterable[object] | None = None
    open_arrow: Callable[[Wanted], ArrowStream] | None = None
    vectors: Any = None  # A C-contiguous matrix of float32.
    ids: Sequence[bytes] = ()  # Of its rows, if they have any.
    # Whether the texts are in memory already. Otherwise all but the first are spilled to disk.
    resident: bool = True
    records: bool = False  # Whether the items are dicts.


def utf8(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected a string, not {type(text).__name__}.")
    return text.encode()


def paths_in(documents: object) -> list[Any] | None:
    """A string alone is a path, but strings in a list are texts."""
    if isinstance(documents, str | os.PathLike):
        return [documents]
    if isinstance(documents, list | tuple) and documents and isinstance(documents[0], os.PathLike):
        return list(documents)
    return None


def are_file_names(strings: Iterable[object]) -> bool:
    """Whether each names a file, or a folder by a path with a slash in it. "data" is a word."""
    return all(
        isinstance(name, str)
        and len(name) <= LONGEST_PATH
        and (os.path.isfile(name) or ("/" in name.lstrip("./") and os.path.isdir(name)))
        for name in strings
    )


def files(paths: Iterable[str | os.PathLike[str]]) -> Source:
    return Source(paths=[os.fsencode(path) for path in paths])


def source_of(documents: Any) -> Source:
    if (paths := paths_in(documents)) is not None:
        return files(paths)
    libraries = {kind.__module__.partition(".")[0] for kind in type(documents).__mro__}
    if "pandas" in libraries:
        return _from_pandas(documents)
    if "datasets" in libraries:
        return _from_datasets(documents)
    if "pyarrow" in libraries and hasattr(documents, "buffers"):
        import pyarrow

        documents = pyarrow.chunked_array([documents])
    if hasattr(documents, "__arrow_c_stream__"):
        resident = hasattr(documents, "__len__") and bool(libraries & {"pyarrow", "polars"})
        return Source(open_arrow=lambda _: documents, resident=resident)
    if isinstance(documents, Mapping):
        return Source(items=documents.items())
    if not isinstance(documents, Iterable) or hasattr(documents, "collect"):
        remedy = " Call its collect() first." if hasattr(documents, "collect") else ""
        raise TypeError(f"a {type(documents).__name__} is not documents.{remedy}")
    if not isinstance(documents, list | tuple):  # It may make its strings as it goes.
        return _from_items(documents, resident=False)
    if documents and are_file_names(documents):
        raise ValueError(
            f"strings in a list are texts, and each of these names a file, as {documents[0]!r}"
            " does. To read the files, give [Path(name) for name in names]. If the names are the"
            " texts, give iter(names)."
        )
    return _from_items(documents, resident=True)


def _from_items(documents: Iterable[object], resident: bool) -> Source:
    rest = iter(documents)
    first = list(itertools.islice(rest, 1))
    records = bool(first) and isinstance(first[0], Mapping)
    return Source(items=itertools.chain(first, rest), resident=resident, records=records)


def _from_pandas(data: Any) -> Source:
    if data.ndim == 1 and getattr(data.dtype, "storage", None) != "pyarrow":
        return Source(items=data.to_numpy(dtype=object, na_value=None))
    import pyarrow

    if data.ndim == 1:
        return source_of(pyarrow.array(data))

    def open_arrow(wanted: Wanted) -> Any:
        needed = wanted._replace(others=False).among(data.columns)
        table = pyarrow.Table.from_pandas(data[needed], preserve_index=False)
        for name in (name for name in wanted.among(data.columns) if name not in needed):
            try:
                column = pyarrow.array(data[name])
            except (pyarrow.ArrowException, OverflowError):  # Objects of mixed or unknown types.
                column = pyarrow.array(data[name].map(str, na_action="ignore"))
            table = table.append_column(str(name), column)
        return table

    return Source(open_arrow=open_arrow)


def _from_datasets(data: Any) -> Source:
    """Slicing heeds a shuffle or a selection, which a dataset's own table does not."""
    if isinstance(data, Mapping):
        raise TypeError(f"choose one split of the dataset: {', '.join(map(str, data))}.")
    if hasattr(data, "num_rows"):
        return Source(
            open_arrow=lambda wanted: data.select_columns(
                wanted.among(data.column_names)
            ).with_format("arrow")[:]
        )
    if hasattr(data, "with_format"):
        return Source(open_arrow=lambda wanted: _stream_dataset(data, wanted), resident=False)
    if hasattr(getattr(data, "source", None), "num_rows"):  # One column.
        name = data.column_name
        return source_of(data.source.select_columns([name]).with_format("arrow")[:][name])
    return _from_items(data, resident=False)


def _stream_dataset(data: Any, wanted: Wanted) -> Any:
    import pyarrow

    tables = iter(data.with_format("arrow").iter(batch_size=1024))
    first = next(tables, pyarrow.schema({wanted.texts[0]: "string"}).empty_table())
    schema = first.select(wanted.among(first.column_names)).schema
    alike = (table.select(schema.names).cast(schema) for table in itertools.chain([first], tables))
    batches = (batch for table in alike for batch in table.to_batches())
    return pyarrow.RecordBatchReader.from_batches(schema, batches)
