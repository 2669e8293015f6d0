"""The classes on which leads.py measures and fits. Each is drawn from one half of the data."""

import json
import random
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

Row = dict[str, str]

HONEST_DRAWS = {2: 300, 5: 200, 10: 100, 25: 24, 100: 5}  # Classes of each size, on each prompt.


@dataclass(frozen=True)
class Part:
    text: str
    original: str = ""  # What it was made from, or is itself. Empty in an honest essay.


@dataclass(frozen=True)
class Essay:
    parts: list[Part]
    source: int | None = None  # The place of the text whose middle part its own middle rewrites.

    @property
    def text(self) -> str:
        return "\n\n".join(part.text for part in self.parts)

    def spans(self, in_bytes: bool = False) -> list[tuple[int, int]]:
        spans, start = [], 0
        for part in self.parts:
            end = start + len(part.text.encode() if in_bytes else part.text)
            spans.append((start, end))
            start = end + 2
        return spans

    @cached_property
    def byte_spans(self) -> list[tuple[int, int]]:
        return self.spans(in_bytes=True)


@dataclass(frozen=True)
class Class:
    name: str
    shape: str
    texts: list[Essay]  # The essays, and then their sources.
    translated: bool = False

    @property
    def is_honest(self) -> bool:
        return self.texts[0].source is None

    def write(self, path: Path, places: range | None = None) -> Path:
        rows = (
            {"id": str(i), "text": self.texts[i].text} for i in places or range(len(self.texts))
        )
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf8")
        return path


def read_half(path: Path, key: str, shared: str, half: int) -> dict[str, list[Row]]:
    """The rows of each set. Those with the same `shared` text are in the same half of any set."""
    sets = defaultdict(list)
    with path.open(encoding="utf8", newline="\n") as file:
        for row in map(json.loads, file):
            if zlib.crc32(row[shared].encode()) % 2 == half:
                sets[row[key].split("/")[0]].append(row)
    return sets


def planted(name: str, shape: str, rows: list[Row], size: int, chance: random.Random) -> Class:
    """Each essay has three rewritten parts. Its source has the middle one's original, between two
    other originals on the same topic."""
    rows = sorted(chance.sample(rows, len(rows)), key=lambda row: row["topic"])
    fives = [rows[i : i + 5] for i in range(0, len(rows) - 4, 5)]
    fives = chance.sample(fives, min(size, len(fives)))
    essays = [
        Essay([Part(row["rewrite"], row["original"]) for row in five[:3]], len(fives) + i)
        for i, five in enumerate(fives)
    ]
    sources = [
        Essay([Part(five[i]["original"], five[i]["original"]) for i in (3, 1, 4)]) for five in fives
    ]
    return Class(name, shape, essays + sources)


def rewritten_classes(data: Path, half: int, chance: random.Random) -> Iterator[Class]:
    for name, rows in sorted(read_half(data / "rewrites.jsonl", "set", "original", half).items()):
        for _ in range(6):
            yield planted(name, "mixed", rows, 60, chance)
        for _ in range(80):
            yield planted(name, "pair", rows, 1, chance)
        topics = sorted({row["topic"] for row in rows})
        for topic in topics if len(topics) > 1 else []:
            on_topic = [row for row in rows if row["topic"] == topic]
            if len(on_topic) >= 25:
                yield planted(name, "one topic", on_topic, 60, chance)


def translated_classes(data: Path, half: int, chance: random.Random) -> Iterator[Class]:
    for name, rows in sorted(
        read_half(data / "translations.jsonl", "set", "rewrite", half).items()
    ):
        for shape, size, draws in ("mixed", 60, 12), ("pair", 1, 60):
            for _ in range(draws):
                yield replace(planted(name, shape, rows, size, chance), translated=True)


def honest_classes(data: Path, half: int, chance: random.Random) -> Iterator[Class]:
    for prompt, rows in sorted(read_half(data / "essays.jsonl", "id", "text", half).items()):
        for size, draws in HONEST_DRAWS.items():
            for _ in range(draws):
                essays = [Essay([Part(row["text"])]) for row in chance.sample(rows, size)]
                yield Class(prompt, f"class of {size}", essays)
