"""The classes on which leads.py measures and fits. Each is drawn from one half of the data."""

import json
import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from string import ascii_letters, ascii_lowercase

from harness import read_texts, write_lines

Row = dict[str, str]

HONEST_DRAWS = {2: 300, 5: 200, 10: 100, 25: 24, 100: 5}  # Classes of each size, on each prompt.
# Two articles tell of one event if they share so many words that at most RARE articles have. They
# were written apart if they share at most so many runs of six words.
RARE, LEAST_RARE_WORDS, MOST_SHARED_RUNS = 150, 8, 4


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

    @property
    def on_one_prompt(self) -> bool:
        return self.shape.startswith("class of")

    def write(self, path: Path, places: range | None = None) -> Path:
        chosen = places or range(len(self.texts))
        return write_lines(path, ({"id": str(i), "text": self.texts[i].text} for i in chosen))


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


def openings(data: Path, half: int) -> Iterator[str]:
    """The first paragraphs of each article, up to some 100 words."""
    for text in read_texts(data / "news.jsonl"):
        if zlib.crc32(text.encode()) % 2 == half:
            opening = re.match(r"(?s).{550,900}?(?=\n)", text)
            if opening:
                yield " ".join(opening[0].split())


def reports_of_one_event(texts: list[str]) -> Iterator[tuple[str, str]]:
    """Pairs that have many rare words in common, and next to no wording. No text is in two."""
    words = [re.findall(r"\w+", text.lower()) for text in texts]
    holders = defaultdict(list)
    for i, own in enumerate(words):
        for word in dict.fromkeys(own):
            holders[word].append(i)
    shared = Counter(
        pair for some in holders.values() if len(some) <= RARE for pair in combinations(some, 2)
    )
    taken: set[int] = set()
    for (a, b), count in shared.most_common():
        if count < LEAST_RARE_WORDS:
            return
        ours, theirs = (
            {tuple(own[i : i + 6]) for i in range(len(own))} for own in (words[a], words[b])
        )
        if len(ours & theirs) <= MOST_SHARED_RUNS and not taken & {a, b}:
            taken |= {a, b}
            yield texts[a], texts[b]


def event_classes(data: Path, half: int, chance: random.Random) -> Iterator[Class]:
    """Honest writers who chose one subject, where the rest of the class chose others."""
    pairs = list(reports_of_one_event(list(openings(data, half))))
    chance.shuffle(pairs)
    for first in range(0, len(pairs) - 11, 12):
        some = pairs[first : first + 12]
        others = chance.sample(
            [text for pair in pairs[:first] + pairs[first + 12 :] for text in pair[:1]], 24
        )
        texts = (text for pair in some for text in pair)
        essays = [
            Essay([Part(text), Part(other)]) for text, other in zip(texts, others, strict=True)
        ]
        yield Class("news", "one event", essays)


def unreadable_classes(data: Path, half: int, chance: random.Random) -> Iterator[Class]:
    """Honest essays with a paragraph in a cipher, as in a language that the model lacks."""
    texts = [
        row["text"]
        for rows in read_half(data / "essays.jsonl", "id", "text", half).values()
        for row in rows
    ]
    for size in [2, 2, 4] * 40:
        letters = "".join(chance.sample(ascii_lowercase, len(ascii_lowercase)))
        cipher = str.maketrans(ascii_letters, letters + letters.upper())
        own, other = (chance.sample(texts, size) for _ in range(2))
        essays = [
            Essay([Part(a[:700]), Part(b[:400].translate(cipher))])
            for a, b in zip(own, other, strict=True)
        ]
        yield Class("cipher", "unreadable", essays)


def honest_classes(data: Path, half: int, chance: random.Random) -> Iterator[Class]:
    for prompt, rows in sorted(read_half(data / "essays.jsonl", "id", "text", half).items()):
        for size, draws in HONEST_DRAWS.items():
            for _ in range(draws):
                essays = [Essay([Part(row["text"])]) for row in chance.sample(rows, size)]
                yield Class(prompt, f"class of {size}", essays)
