"""A persistent index."""

import atexit
import json
import operator
import os
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeAlias, Unpack

from nearkin import _native
from nearkin._documents import Documents, Id, utf8
from nearkin._options import (
    AddManyOptions,
    AddNewManyOptions,
    AddNewOptions,
    IndexOptions,
    Path,
    QueryManyOptions,
    QueryOptions,
)
from nearkin._vectors import Matrix, Vector, floats, source_and_options

Fields: TypeAlias = Mapping[str, Any]
Where: TypeAlias = str | Sequence[str] | Mapping[str, Any] | None

_open: "weakref.WeakSet[_native.Index]" = weakref.WeakSet()


def _rest() -> None:
    """Ends the indexes' work in the background, which neither a fork nor an exit may cut short."""
    for index in list(_open):
        index.rest()


os.register_at_fork(before=_rest)
atexit.register(_rest)


class _Match(NamedTuple):
    id: str
    similarity: float
    label: str


class Match(_Match):
    """The tuple (id, similarity, label), which also has the record's other `fields`."""

    _json = ""

    @cached_property
    def fields(self) -> dict[str, Any]:
        return _decoded(self._json)


class Listed(NamedTuple):
    id: str
    label: str
    bytes: int
    fields: dict[str, Any]


class Added(NamedTuple):
    added: int
    replaced: int
    unchanged: int


def _id(id: Id) -> bytes:
    return utf8(id if isinstance(id, str) else str(operator.index(id)))


def _decoded(fields: str) -> dict[str, Any]:
    return json.loads(fields) if fields else {}


def _encoded(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def _exact_values(where: Mapping[str, Any], within: str = "") -> Iterator[str]:
    for name, value in where.items():
        if isinstance(value, Mapping):
            yield from _exact_values(value, f"{within}{name}.")
        else:
            values = list(value) if isinstance(value, list | tuple | set | frozenset) else [value]
            yield f"{within}{name}={_encoded(values)}"


def _conditions(where: Where) -> list[str]:
    if isinstance(where, Mapping):
        return list(_exact_values(where))
    return [where] if isinstance(where, str) else list(where or ())


def _keywords(options: Mapping[str, object], where: Where) -> Mapping[str, object]:
    return options if where is None else {**options, "where": _conditions(where)}


def _raise_if_refused(refused: int) -> None:
    if refused:
        raise ValueError(
            f"{refused:,} not added, since the index has other texts under their ids; the rest"
            " were added. Give other ids or a label to keep both, or replace=True to overwrite."
        )


class _Adder:
    _native: _native.Index
    _in_batch = False

    def add(
        self,
        id: Id,
        text: str = "",
        *,
        vector: Vector | None = None,
        fields: Fields | None = None,
        label: str = "",
        replace: bool = False,
    ) -> bool:
        """Adds one document, with any other `fields` that JSON can hold.

        An index that was made with `dimensions` needs its `vector`.

        Returns False if it was there already. An id with another text raises, unless `replace`.
        """
        return self._add(id, text, vector, fields, label, replace, None)[0]

    def add_new(
        self,
        id: Id,
        text: str = "",
        *,
        vector: Vector | None = None,
        fields: Fields | None = None,
        label: str = "",
        replace: bool = False,
        where: Where = None,
        **options: Unpack[AddNewOptions],
    ) -> Match | None:
        """Adds a document and returns None, or returns its nearest match and adds nothing.

        It is one step: of any threads and processes with the same text, one gets None.
        """
        return self._add(id, text, vector, fields, label, replace, _keywords(options, where))[1]

    def _add(
        self,
        id: Id,
        text: str,
        vector: Vector | None,
        fields: Fields | None,
        label: str,
        replace: bool,
        near: Mapping[str, object] | None,
    ) -> tuple[bool, Match | None]:
        encoded = utf8(_encoded(dict(fields))) if fields else b""
        values = b"" if vector is None else floats(vector)
        return self._native.add(
            utf8(label), _id(id), utf8(text), values, encoded, replace, near, self._in_batch
        )


class Index(_Adder):
    """An index in a folder, the same one that the `nearkin` command reads and writes.

    Threads may share it. Reads see the latest write of any process. A write is durable when it
    returns, and waits its turn while another process writes.
    """

    def __init__(self, path: Path, *, create: bool = True, **options: Unpack[IndexOptions]) -> None:
        """Opens the index, or creates it. Options that contradict a stored index raise."""
        self.path = os.path.join(os.getcwd(), path)
        self._native = _native.Index(os.fsencode(self.path), create, options, Match)
        model = options.get("model")
        self._model = model and os.path.join(os.getcwd(), model)
        _open.add(self._native)

    def add_many(
        self,
        documents: Documents | Matrix,
        *,
        ids: Iterable[Id] | None = None,
        label: str = "",
        replace: bool = False,
        **options: Unpack[AddManyOptions],
    ) -> Added:
        """Adds documents on all threads. One without an id gets its position as its id.

        `ids` names the rows of a matrix. If ids have other texts, and not `replace`, this adds the
        rest and then raises.
        """
        [counts] = self._run(
            "index", documents, ids, {"label": label, "replace": replace, **options}
        )
        _raise_if_refused(counts["refused"])
        return Added(counts["added"], counts["replaced"], counts["unchanged"])

    def add_new_many(
        self,
        documents: Documents | Matrix,
        *,
        ids: Iterable[Id] | None = None,
        label: str = "",
        replace: bool = False,
        where: Where = None,
        **options: Unpack[AddNewManyOptions],
    ) -> dict[str, Match]:
        """`add_new` for each document, in order. Returns the matches of those left out, by id."""
        keywords = {"label": label, "replace": replace, **_keywords(options, where)}
        lines = self._run("add-new", documents, ids, keywords)
        _raise_if_refused(sum(line["effect"] == "refused" for line in lines))
        matches = {}
        for line in lines:
            if found := line.get("match"):
                match = Match(found["id"], found["similarity"], found.get("label", ""))
                match.fields = found.get("fields", {})
                matches[line["id"]] = match
        return matches

    def _run(
        self,
        job: str,
        documents: Documents | Matrix,
        ids: Iterable[Id] | None,
        keywords: Mapping[str, object],
    ) -> list[dict[str, Any]]:
        source, keywords = source_and_options(documents, keywords, self._native.vector_field())
        if ids is not None:
            source = source._replace(ids=[_id(id) for id in ids])
            if source.vectors is None or len(source.ids) != len(source.vectors):
                raise ValueError("ids needs a matrix of vectors, with a row for each id.")
        self._native.commit()
        threads = self._native.threads() or None
        given = {"folder": self.path, "model": self._model, "threads": threads, **keywords}
        return _native.run(job, given, source)

    def batch(self) -> "Batch":
        """For `with`: adds documents one at a time, and commits them together."""
        return Batch(self._native)

    def remove(self, ids: Id | Iterable[Id], *, label: str = "", erase_later: bool = False) -> int:
        """Erases documents, all or none, and returns how many. An absent id is a warning.

        With `erase_later` it is far quicker, and their texts leave the files some seconds later.
        """
        one = isinstance(ids, str | bytes) or not isinstance(ids, Iterable)
        several: Any = [ids] if one else ids
        return self._native.remove(utf8(label), [_id(id) for id in several], erase_later)

    def remove_student(
        self, student: Id, *, label: str | None = None, dry_run: bool = False
    ) -> list[dict[str, str]]:
        """Erases the essays that `check` added for a student, given by name or id.

        Returns the `id`, `label` and `author` of each. It raises if nobody fits, or two namesakes.
        """
        self._native.commit()
        given = {"folder": self.path, "student": str(student), "label": label, "dry_run": dry_run}
        erased: list[dict[str, str]] = _native.run("remove", given, None)[0]["documents"]
        return erased

    def query(
        self, text: str | Vector, *, where: Where = None, **options: Unpack[QueryOptions]
    ) -> list[Match]:
        """The `top` (10; 0 is all) near-duplicates of a text or of a vector, best first.

        `where` limits them by their fields: "year>=2020", a list of such, or {"lang": "en"}.
        """
        asked = (utf8(text), b"") if isinstance(text, str) else (b"", floats(text))
        return self._native.query(*asked, _keywords(options, where))

    def query_many(
        self,
        documents: Documents | Matrix,
        *,
        where: Where = None,
        **options: Unpack[QueryManyOptions],
    ) -> list[list[Match]]:
        """The same for each document, on all threads. An unreadable one has no matches."""
        of_texts = options.get("metric") not in (None, "cosine") or options.get("weights")
        field = "" if of_texts else self._native.vector_field()
        return self._native.query_many(
            *source_and_options(documents, _keywords(options, where), field)
        )

    def get(self, id: Id, *, label: str = "") -> str | None:
        """A document's stored text."""
        found = self._native.get(utf8(label), _id(id))
        return found[0] if found else None

    def fields(self, id: Id, *, label: str = "") -> dict[str, Any] | None:
        """A document's other fields."""
        found = self._native.get(utf8(label), _id(id))
        return _decoded(found[1]) if found else None

    def ids(self, *, label: str = "", where: Where = None) -> list[str]:
        """The ids under a label, in the order added."""
        return list(dict.fromkeys(row[0] for row in self._rows(label, where)))

    def documents(self, *, label: str | None = None, where: Where = None) -> Iterator[Listed]:
        """Those of one label or of all, without their texts, in the order added."""
        return (Listed(*row[:3], _decoded(row[3])) for row in self._rows(label, where))

    def _rows(self, label: str | None, where: Where) -> Iterator[tuple[str, str, int, str]]:
        conditions = [utf8(condition) for condition in _conditions(where)]
        start: int | None = 0
        while start is not None:
            rows, start = self._native.page(
                None if label is None else utf8(label), conditions, start
            )
            yield from rows

    def backup(self, copy: Path) -> None:
        """Copies the index to a new or empty folder. Writes may go on meanwhile."""
        self._native.commit()
        _native.run("backup", {"folder": self.path, "copy": copy}, None)

    def info(self) -> dict[str, Any]:
        """The index's size and parameters, as `nearkin info --json` gives them."""
        self._native.commit()
        return _native.run("info", {"folder": self.path}, None)[0]

    def close(self) -> None:
        """Commits any open batch, and leaves the files at rest. Later calls raise ValueError."""
        self._native.close()

    def __len__(self) -> int:
        return self._native.size()

    def __contains__(self, id: Id) -> bool:
        return self.get(id) is not None

    def __enter__(self) -> Self:
        len(self)  # Raises if closed.
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __fspath__(self) -> str:
        """So that it can be given as `index=`."""
        return self.path

    def __repr__(self) -> str:
        return f"nearkin.Index({self.path!r})"


class Batch(_Adder):
    """Documents that the index sees at once, and that are durable when the `with` block ends.

    It commits after an exception too. Outside the block, each add waits for the disk.
    """

    def __init__(self, native: _native.Index) -> None:
        self._native = native

    def commit(self) -> None:
        """Makes what has been added durable. After an OSError, it can be called again."""
        self._native.commit()

    def __enter__(self) -> Self:
        self._in_batch = True
        return self

    def __exit__(self, *_: object) -> None:
        self._in_batch = False
        self.commit()
