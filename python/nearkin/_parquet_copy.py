"""Copies a Parquet file's rows, with some left out or changed."""

import contextlib
import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from nearkin._parquet import RowGroups, batches_of, open_file, open_plain
from nearkin._parquet_footer import Footer

with contextlib.suppress(ImportError):  # open_file() says what is missing.
    import pyarrow as pa
    import pyarrow.parquet as pq

# A row group is written from memory, so a larger one is split.
MOST_GROUP_BYTES = 64 << 20
KEPT, DROPPED, UNREAD = range(3)
PLAINLY_SORTED = {"NONE", "STRING", "ENUM", "JSON", "BSON", "UUID", "DATE", "TIME", "TIMESTAMP"}

# A column, a row, a leaf of the column, which of the row's strings in that leaf, and its new text.
NewText = tuple[str, int, int, int, bytes]
# For a batch: a mark for each row; for each added field the offsets and bytes of the kept rows'
# values, as Arrow lays out large strings; and the texts that change.
Fates = tuple[bytes, list[tuple[bytes, bytes]], list[NewText]]


def _sorts_as_stored(column: Any) -> bool:
    """Whether the least and greatest plain values are those of the real type too."""
    kind, stored = column.logical_type.type, column.physical_type
    if kind in ("INT", "DECIMAL"):
        return stored in ("INT32", "INT64") and not column.converted_type.startswith("UINT")
    return stored != "INT96" and kind in PLAINLY_SORTED


def _categories(file: Any) -> set[str]:
    """The columns whose dictionary is part of their type: its order, and its unused entries."""
    names = {field.name for field in file.schema_arrow if pa.types.is_dictionary(field.type)}
    with contextlib.suppress(KeyError, TypeError, ValueError):
        columns = json.loads(file.metadata.metadata[b"pandas"])["columns"]
        names |= {str(c["name"]) for c in columns if c["pandas_type"] == "categorical"}
    return names


def _storage_of(file: Any, footer: Footer) -> tuple[list[str], dict[str, Any]]:
    """The plain columns to read as dictionaries, and the writer's options to store them alike."""
    group = file.metadata.row_group(0) if file.num_row_groups else None
    chunks = [group.column(i) for i in range(group.num_columns)] if group else []
    codec = max(chunks, key=lambda c: c.total_compressed_size).compression if chunks else "NONE"
    categories = _categories(file)
    whole, encoded, sorted_ = [], [], []
    for column, chunk, leaf in zip(file.schema, chunks, footer.leaves(), strict=False):
        if column.path in categories and column.physical_type == "BYTE_ARRAY":
            whole.append(leaf.plain_path)
        # pyarrow would make another dictionary for categories of numbers, so they get none.
        if chunk.has_dictionary_page and (
            column.path not in categories or leaf.plain_path in whole
        ):
            encoded.append(leaf.plain_path)
        if _sorts_as_stored(column):
            sorted_.append(leaf.plain_path)
    return whole, {
        "compression": {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}.get(codec, codec),
        "version": "1.0" if file.metadata.format_version == "1.0" else "2.6",
        "use_dictionary": encoded,
        "write_statistics": sorted_,
    }


def _levels(path: bytes) -> list[tuple[int, int]]:
    return [(c.max_definition_level, c.max_repetition_level) for c in open_file(path).schema]


class _Writer:
    """Writes plain rows, in the row groups that they came in, and then the real footer."""

    def __init__(self, path: bytes, schema: Any, footer: Footer, options: dict[str, Any]) -> None:
        self._path, self._footer = path, footer
        self._file = pa.OSFile(path, "wb")
        self._writer = pq.ParquetWriter(self._file, schema, store_schema=False, **options)
        self._batches: list[Any] = []
        self._bytes = 0
        self._source = 0
        self._sources: list[int] = []  # For each row group written.

    def write(self, batch: Any, source: int) -> None:
        if source != self._source or self._bytes >= MOST_GROUP_BYTES:
            self._end_group()
        self._source = source
        if batch.num_rows > 0:
            self._batches.append(batch)
            self._bytes += batch.get_total_buffer_size()

    def _end_group(self) -> None:
        if self._batches:
            table = pa.Table.from_batches(self._batches)
            self._writer.write_table(table, row_group_size=table.num_rows)
            self._sources.append(self._source)
        self._batches, self._bytes = [], 0

    def close(self) -> None:
        with self._file, self._writer:
            self._end_group()
        written = _levels(self._path)
        self._footer.restore(self._path, self._sources)
        if _levels(self._path) != written:
            raise OSError(f"pyarrow {pa.__version__} nests a Parquet copy's columns differently")


def _marked(batch: Any, marks: bytes, mark: int) -> Any:
    chosen = marks.translate(bytes(each == mark for each in range(256)))
    if 0 not in chosen:
        return batch
    mask = pa.Array.from_buffers(pa.uint8(), len(chosen), [None, pa.py_buffer(chosen)])
    return batch.filter(mask.cast("bool"))


def _with_values(batch: Any, added: Mapping[int, str], values: list[tuple[bytes, bytes]]) -> Any:
    """`added` has the type of the column at each place."""
    for (place, kind), buffers in zip(added.items(), values, strict=True):
        column = pa.Array.from_buffers(
            pa.large_string(), batch.num_rows, [None, *map(pa.py_buffer, buffers)]
        )
        put = batch.set_column if place < batch.num_columns else batch.add_column
        batch = put(place, f"{place}_0", column.cast("binary" if kind == "string" else kind))
    return batch


def _steps_to_leaves(kind: Any) -> list[list[str]]:
    """For each leaf of a plain type, the names of the members that lead to it."""
    if pa.types.is_list(kind):
        return _steps_to_leaves(kind.value_type)
    if pa.types.is_struct(kind):
        return [[field.name, *rest] for field in kind for rest in _steps_to_leaves(field.type)]
    return [[]]


def _slots(holder: Any, key: Any, steps: list[str]) -> Iterator[tuple[Any, Any]]:
    """Where each value of a leaf stands, under holder[key]."""
    value = holder[key]
    if isinstance(value, list):
        for i in range(len(value)):
            yield from _slots(value, i, steps)
    elif isinstance(value, dict):
        yield from _slots(value, steps[0], steps[1:])
    elif value is not None:
        yield holder, key


def _with_texts(batch: Any, names: list[str], texts: list[NewText]) -> Any:
    changes: dict[int, dict[tuple[int, int], dict[int, bytes]]] = defaultdict(dict)
    for name, row, leaf, ordinal, text in texts:
        changes[names.index(name)].setdefault((row, leaf), {})[ordinal] = text
    for place, cells in changes.items():
        field, values = batch.schema.field(place), batch[place].to_pylist()
        steps = _steps_to_leaves(field.type)
        for (row, leaf), new in cells.items():
            for ordinal, (holder, key) in enumerate(_slots(values, row, steps[leaf])):
                holder[key] = new.get(ordinal, holder[key])
        batch = batch.set_column(place, field, pa.array(values, field.type))
    return batch


def copy(
    source: bytes,
    span: tuple[int, int],
    kept: bytes,
    unreadable: bytes,
    rows: int,
    added: Mapping[str, str],
    next_fates: Callable[[int], Fates],
) -> bool:
    """See ParquetCopier in query/corpus/jobs/parquet_copy.h. `added` has each field's type."""
    done = 0

    def break_off(cause: Exception) -> bool:
        # Damage that the first reading met has been reported, and is counted as one last row.
        if done != rows - 1 or next_fates(1)[0][0] != UNREAD:
            raise OSError(f"{os.fsdecode(source)}: cannot copy row {skipped + done + 1}: {cause}")
        return False

    skipped = 0
    try:
        groups = RowGroups(source, *span)
    except OSError as error:
        return break_off(error)
    skipped, names = groups.rows_before, groups.file.schema_arrow.names

    footer = Footer(source)
    if footer.encrypted:
        raise OSError(f"{os.fsdecode(source)}: its copy would not be encrypted. Decrypt it first.")
    dictionaries, options = _storage_of(groups.file, footer)
    file = open_plain(source, footer, dictionaries)
    schema = file.schema_arrow
    places = {footer.set_column(name, kind): kind for name, kind in added.items()}
    nothing = pa.RecordBatch.from_pylist([], schema)
    marked = _with_values(nothing, places, [(bytes(8), b"")] * len(places)).schema
    batches = ((group, batch) for group in groups.numbers for batch in batches_of(file, group))
    with contextlib.ExitStack() as stack:
        out = stack.enter_context(contextlib.closing(_Writer(kept, marked, footer, options)))
        aside = None
        while True:
            try:
                group, batch = next(batches)
            except StopIteration:
                return done == rows or break_off(OSError("the file ends early"))
            except (pa.ArrowException, OSError) as error:
                return break_off(error)
            marks, values, texts = next_fates(batch.num_rows)
            done += batch.num_rows
            if UNREAD in marks:
                aside = aside or stack.enter_context(
                    contextlib.closing(_Writer(unreadable, schema, Footer(source), options))
                )
                aside.write(_marked(batch, marks, UNREAD), group)
            if texts:
                footer.keeps_order = False
                batch = _with_texts(batch, names, texts)
            out.write(_with_values(_marked(batch, marks, KEPT), places, values), group)
