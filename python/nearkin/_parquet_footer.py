"""Lets pyarrow copy a Parquet file's rows without interpreting them.

pyarrow converts what it reads to Arrow's types, and some do not convert back: an INT96 after 2262,
an INTERVAL, a two-level list. So it is shown a footer in which every column is plain numbers or
bytes in plain groups. The pages that it writes from those suit the real schema just as well, since
the values and their nesting levels are the same, and the copy then gets the real footer's schema
and metadata.
"""

import base64
import functools
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

from nearkin._thrift import BINARY, I32, LIST, STRUCT, Struct, decode, encode

# The field ids and constants of parquet.thrift.
SCHEMA, ROWS, ROW_GROUPS, FILE_METADATA, ENCRYPTION = 2, 3, 4, 5, 8  # FileMetaData
TYPE, TYPE_LENGTH, REPETITION, NAME, CHILDREN, CONVERTED, LOGICAL = 1, 2, 3, 4, 5, 6, 10
CHUNKS, SORTING, ORDINAL, CHUNK = 1, 4, 7, 3  # RowGroup; ColumnChunk
# The offsets in a RowGroup, a ColumnChunk and a ColumnMetaData.
GROUP_OFFSETS, CHUNK_OFFSETS, PAGE_OFFSETS = (5,), (2,), (9, 10, 11)
PATH, CHUNK_METADATA, STATISTICS = 3, 8, 12  # ColumnMetaData
KEY, VALUE = 1, 2
BOOLEAN, INT64, INT96, BYTE_ARRAY, FIXED_BYTES = 0, 2, 3, 6, 7
OPTIONAL, REPEATED = 1, 2
UTF8, STRING = 0, 1
# For a column that is added: from Arrow's name for its type to Parquet's and Spark's.
ADDED_TYPES = {
    "string": (BYTE_ARRAY, "string"),
    "bool": (BOOLEAN, "boolean"),
    "int64": (INT64, "long"),
}


@dataclass
class Leaf:
    element: Struct
    path: list[bytes]
    plain_path: str  # What pyarrow calls it when it writes the plain schema.


def _find_footer(file: BinaryIO) -> bytes:
    """Leaves `file` at the footer's start."""
    file.seek(-8, os.SEEK_END)
    size = int.from_bytes(file.read(4), "little")
    start = file.seek(-8 - size, os.SEEK_END)
    footer = file.read(size)
    file.seek(start)
    return footer


def _ending(footer: Struct) -> bytes:
    encoded = encode(footer)
    return encoded + len(encoded).to_bytes(4, "little") + b"PAR1"


def _chunks(group: Struct) -> list[Struct]:
    return [chunk[CHUNK] for chunk in group.list_of(CHUNKS)]


def _subtree(elements: Iterator[Struct]) -> list[Struct]:
    tree = [next(elements)]
    for _ in range(tree[0].get(CHILDREN, 0)):
        tree += _subtree(elements)
    return tree


def _leaves(elements: Iterator[tuple[int, Struct]], path: list[bytes], plain: str) -> list[Leaf]:
    place, element = next(elements)
    path = [*path, element[NAME]]
    plain += f"{place}.list.element" if element.get(REPETITION) == REPEATED else str(place)
    if not element.get(CHILDREN):
        return [Leaf(element, path, plain)]
    return [leaf for _ in range(element[CHILDREN]) for leaf in _leaves(elements, path, f"{plain}.")]


def _place_of(names: list[Any], name: Any) -> int:
    return names.index(name) if name in names else len(names)


def _columns(footer: Struct) -> tuple[Struct, list[list[Struct]]]:
    """The schema's root, and the elements of each top-level column."""
    elements = iter(footer.list_of(SCHEMA))
    root = next(elements)
    return root, [_subtree(elements) for _ in range(root.get(CHILDREN, 0))]


# Each piece of a large file has the same footer, which takes long to decode.
_decode_shared = functools.lru_cache(maxsize=2)(decode)


@functools.lru_cache(maxsize=2)
def _plain_file(encoded: bytes) -> bytes:
    footer = decode(encoded)
    root, columns = _columns(footer)
    schema = [root]
    for column, elements in enumerate(columns):
        for place, element in enumerate(elements):
            plain = element.only(TYPE, TYPE_LENGTH, REPETITION, CHILDREN)
            plain.put(NAME, BINARY, (f"{place}" if place else f"{column}_0").encode())
            if plain.get(TYPE) == INT96:
                plain[TYPE] = FIXED_BYTES
                plain.put(TYPE_LENGTH, I32, 12)
            schema.append(plain)
    footer[SCHEMA] = STRUCT, schema
    footer.pop(FILE_METADATA, None)
    for chunk in (chunk for group in footer.list_of(ROW_GROUPS) for chunk in _chunks(group)):
        chunk[TYPE] = FIXED_BYTES if chunk[TYPE] == INT96 else chunk[TYPE]
        chunk.pop(STATISTICS, None)
    return b"PAR1" + _ending(footer)


class Footer:
    """Of a file that pyarrow has opened, and so found well-formed."""

    def __init__(self, path: bytes) -> None:
        with open(path, "rb") as file:
            self._encoded = _find_footer(file)
        self._footer = _decode_shared(self._encoded)
        # In the plain schema, each column is named by its place.
        root, self._columns = _columns(self._footer)
        self._root = root.only(*root)
        self._metadata = [entry.only(*entry) for entry in self._footer.list_of(FILE_METADATA)]
        self.keeps_order = True  # False once values have changed that the rows may be sorted by.
        self._stored_paths = [leaf.path for leaf in self.leaves()]

    @property
    def encrypted(self) -> bool:
        return ENCRYPTION in self._footer

    def leaves(self) -> list[Leaf]:
        return [leaf for i in range(len(self._columns)) for leaf in self.leaves_of(i)]

    def leaves_of(self, column: int) -> list[Leaf]:
        return _leaves(enumerate(self._columns[column]), [], f"{column}_")

    def as_plain_file(self) -> bytes:
        """A file of no pages, whose metadata describes this file's pages in plain types."""
        return _plain_file(self._encoded)

    def set_column(self, name: str, kind: str) -> int:
        """Adds a column of one of ADDED_TYPES, or replaces one of that name. Gives its place."""
        import pyarrow as pa

        field = pa.field(name, kind)
        stored, in_spark = ADDED_TYPES[kind]
        element = Struct({TYPE: (I32, stored)})
        element.put(REPETITION, I32, OPTIONAL)
        element.put(NAME, BINARY, field.name.encode())
        if stored == BYTE_ARRAY:
            element.put(CONVERTED, I32, UTF8)
            element.put(LOGICAL, STRUCT, Struct({STRING: (STRUCT, Struct())}))
        place = _place_of([column[0][NAME] for column in self._columns], element[NAME])
        self._columns[place : place + 1] = [[element]]
        self._root.put(CHILDREN, I32, len(self._columns))

        # Arrow and Spark each trust their own copy of the schema over Parquet's.
        for entry in self._metadata:
            if entry[KEY] == b"ARROW:schema":
                schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(entry[VALUE])))
                fields, at = list(schema), _place_of(schema.names, field.name)
                fields[at : at + 1] = [field]
                entry[VALUE] = base64.b64encode(pa.schema(fields, schema.metadata).serialize())
            elif entry[KEY] == b"org.apache.spark.sql.parquet.row.metadata":
                row = json.loads(entry[VALUE])
                at = _place_of([known["name"] for known in row["fields"]], field.name)
                added = {"name": field.name, "type": in_spark}
                row["fields"][at : at + 1] = [{**added, "nullable": True, "metadata": {}}]
                entry[VALUE] = json.dumps(row, separators=(",", ":")).encode()
        return place

    def restore(self, path: bytes, sources: Sequence[int]) -> None:
        """Gives its schema and metadata to a plain copy, whose row groups are from `sources`."""
        leaves = self.leaves()
        paths = [leaf.path for leaf in leaves]
        with open(path, "r+b") as file:
            copy = decode(_find_footer(file))
            copy[SCHEMA] = STRUCT, [self._root, *(e for column in self._columns for e in column)]
            copy.take(self._footer, FILE_METADATA)
            if self._metadata:
                copy[FILE_METADATA] = STRUCT, self._metadata
            for group, source in zip(copy.list_of(ROW_GROUPS), sources, strict=True):
                stored = self._footer.list_of(ROW_GROUPS)[source]
                if paths[: len(self._stored_paths)] == self._stored_paths:
                    if self.keeps_order:
                        group.take(stored, SORTING)
                    for chunk, old in zip(_chunks(group), _chunks(stored), strict=False):
                        chunk.take(old, CHUNK_METADATA)
                for chunk, leaf in zip(_chunks(group), leaves, strict=True):
                    chunk[TYPE] = leaf.element[TYPE]
                    chunk.put(PATH, LIST, (BINARY, leaf.path))
            file.write(_ending(copy))
            file.truncate()


def _shift(struct: Struct, fields: Sequence[int], by: int) -> None:
    for field in fields:
        if struct.get(field):  # Some writers put 0 for none.
            struct[field] += by


def join(parts: Sequence[bytes], path: bytes) -> None:
    """Makes one file of copies that have one schema and no page index. No page is decoded."""
    footers = []
    with open(path, "wb") as whole:
        whole.write(b"PAR1")
        for part in parts:
            with open(part, "rb") as file:
                footers.append(decode(_find_footer(file)))
                end, moved = file.tell(), whole.tell() - file.seek(4)
                while pages := file.read(min(end - file.tell(), 1 << 20)):
                    whole.write(pages)
            for group in footers[-1].list_of(ROW_GROUPS):
                group.pop(ORDINAL, None)  # Only encryption needs it.
                _shift(group, GROUP_OFFSETS, moved)
                for chunk in group.list_of(CHUNKS):
                    _shift(chunk, CHUNK_OFFSETS, moved)
                    _shift(chunk[CHUNK], PAGE_OFFSETS, moved)
        footers[0][ROWS] = sum(footer[ROWS] for footer in footers)
        footers[0][ROW_GROUPS] = STRUCT, [g for each in footers for g in each.list_of(ROW_GROUPS)]
        whole.write(_ending(footers[0]))
