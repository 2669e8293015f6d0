"""Reads Parquet files with pyarrow, a few megabytes at a time."""

import bisect
import collections
import itertools
import os
import struct
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from nearkin._documents import ArrowStream, Wanted
from nearkin._parquet_footer import Footer

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError:
    pa = pq = None

BATCH_BYTES = 4 << 20
MOST_BATCH_ROWS = 8192
# Of a row group that is decoded before its turn.
MOST_BYTES_AHEAD = 64 << 20
JULIAN_1970 = 2440588


def open_file(path: bytes, **options: Any) -> Any:
    """An OSError leaves the file unread, and the run goes on."""
    if pq is None:
        raise OSError("reading Parquet needs pyarrow. Run: pip install pyarrow")
    try:
        return pq.ParquetFile(pa.OSFile(path), buffer_size=1 << 20, pre_buffer=False, **options)
    except (pa.ArrowException, OSError) as error:
        raise OSError(f"cannot read it as Parquet: {str(error).strip()}") from None


def open_plain(path: bytes, footer: Footer, dictionaries: Sequence[str] = ()) -> Any:
    metadata = pq.read_metadata(pa.BufferReader(footer.as_plain_file()))
    return open_file(path, metadata=metadata, read_dictionary=dictionaries)


def batches_of(file: Any, group: int, columns: list[str] | None = None) -> Iterator[Any]:
    # Cut alike whatever the columns, so that both readings of a damaged file end at the same row.
    stored = file.metadata.row_group(group)
    rows = BATCH_BYTES * stored.num_rows // max(stored.total_byte_size, 1)
    rows = min(max(rows, 1), MOST_BATCH_ROWS)
    yield from file.iter_batches(rows, [group], columns, use_threads=False)


def _nanoseconds(times: Any) -> Any:
    """Since 1970, in digits, so that times compare whatever their unit and however far off."""
    if pa.types.is_timestamp(times.type):
        scale = 1000 ** ["ns", "us", "ms", "s"].index(times.type.unit)
        counts = [None if n is None else n * scale for n in times.cast("int64").to_pylist()]
    else:
        parts = [value and struct.unpack("<qi", value) for value in times.to_pylist()]
        counts = [part and part[0] + (part[1] - JULIAN_1970) * 86400 * 10**9 for part in parts]
    return pa.array([None if n is None else str(n) for n in counts], pa.string())


class RowGroups:
    """Those of a file that begin in a range of its bytes."""

    def __init__(self, path: bytes, begin: int, end: int) -> None:
        self.path, self.file = path, open_file(path)
        stored = [self.file.metadata.row_group(i) for i in range(self.file.num_row_groups)]
        # By their shares of the data, since true offsets need not ascend.
        *before, total = itertools.accumulate((g.total_byte_size + 1 for g in stored), initial=0)
        size = os.path.getsize(path)
        self.starts = [size * share // total for share in before]
        self.numbers = range(*(bisect.bisect_left(self.starts, at) for at in (begin, end)))
        self.threads = 1  # That decode them.
        self.rows_before = sum(group.num_rows for group in stored[: self.numbers.start])

    def read(self, wanted: Wanted) -> ArrowStream:
        columns = wanted.among(self.file.schema_arrow.names)
        schema = self.file.read_row_groups([], columns, use_threads=False).schema
        # A table made from no records has no columns either.
        batches = self._batches(self.file, columns) if columns else iter(())
        extra = wanted.extra.lower()
        if extra not in (field.lower() for field in (*wanted.texts, wanted.id)):
            for column in list(schema):
                if column.name.lower() == extra and pa.types.is_timestamp(column.type):
                    schema, batches = self._with_exact_times(column.name, schema, batches)
        stream: ArrowStream = pa.RecordBatchReader.from_batches(schema, batches)
        return stream

    def _batches(self, file: Any, columns: list[str]) -> Iterator[Any]:
        if self.threads == 1 or len(self.numbers) == 1:
            for group in self.numbers:
                yield from batches_of(file, group, columns)
            return

        def begin(group: int, done: collections.deque[Any]) -> Iterator[Any]:
            # A reader has one batch size, so each thread needs its own.
            rest = batches_of(open_file(self.path, metadata=file.metadata), group, columns)
            size = 0
            while size < MOST_BYTES_AHEAD and (batch := next(rest, None)) is not None:
                done.append(batch)
                size += batch.nbytes
            return rest

        with ThreadPoolExecutor(self.threads) as pool:
            jobs = ((group, collections.deque[Any]()) for group in self.numbers)
            started = ((pool.submit(begin, *job), job[1]) for job in jobs)
            ahead = collections.deque(itertools.islice(started, self.threads))
            while ahead:
                rest, done = ahead.popleft()
                rest.exception()  # Waits. The rows before any damage come before its error.
                ahead.extend(itertools.islice(started, 1))
                while done:
                    yield done.popleft()
                yield from rest.result()

    def _with_exact_times(self, name: str, schema: Any, batches: Any) -> Any:
        place = schema.get_field_index(name)
        if any(c.path == name and c.physical_type == "INT96" for c in self.file.schema):
            plain = open_plain(self.path, Footer(self.path))
            column = plain.schema_arrow.names[self.file.schema_arrow.get_field_index(name)]
            raw = self._batches(plain, [column])
            batches = (batch.set_column(place, name, next(raw)[0]) for batch in batches)
        batches = (batch.set_column(place, name, _nanoseconds(batch[place])) for batch in batches)
        return schema.set(place, pa.field(name, pa.string())), batches
