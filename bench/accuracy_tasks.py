"""The tasks that accuracy.py scores: each makes jobs for trial.cc, and judges their results."""

import csv
import json
import math
import random
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Figures = dict[str, float]
Results = Sequence[Any]
Box = tuple[int, int, int, int]  # The start and end of a passage in each text.

ACCUSING_SCORE = 0.2
LINKING_WORDS = 30  # So many counted words put two essays in a group.


@dataclass(frozen=True)
class Task:
    name: str
    part: str  # What can be held out: a prompt, or a half of a corpus.
    jobs: list[str]
    judge: Callable[[Results], Figures]


def reword(words: list[str], share: float, others: list[str], chance: random.Random) -> list[str]:
    """Swaps, drops or pads that share of the words."""
    changed = set(chance.sample(range(len(words)), int(share * len(words))))
    result = []
    for place, word in enumerate(words):
        edit = chance.random() if place in changed else 1
        if edit >= 0.75:
            result.append(word)
        if edit < 0.5 or 0.75 <= edit < 1:
            result.append(chance.choice(others))
    return result


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+", text)


def triples(words: Sequence[str]) -> set[tuple[str, ...]]:
    plain = re.findall(r"\w+", " ".join(words).lower())
    return set(zip(plain, plain[1:], plain[2:], strict=False))


class Classes:
    """Draws classes from the essays on one prompt, and plants copies in them."""

    def __init__(self, prompt: str, essays: list[str], scratch: Path, seed: int) -> None:
        self.prompt, self.essays, self.scratch = prompt, essays, scratch
        self.chance = random.Random(f"{seed} {prompt}")
        self.words = " ".join(essays[:300]).split()
        self.written = 0

    def job(self, texts: list[str]) -> str:
        self.written += 1
        path = self.scratch / f"{self.prompt}-{self.written}.jsonl"
        rows = (json.dumps({"id": str(i), "text": text}) + "\n" for i, text in enumerate(texts))
        path.write_text("".join(rows), encoding="utf8")
        return f"check\t{path}"

    def stretch(self, text: str, length: int) -> list[str]:
        words = text.split()
        start = self.chance.randrange(len(words) - length + 1)
        return words[start : start + length]

    def paste(self, words: list[str], share: float, text: str) -> str:
        parts = sentences(text)
        copy = " ".join(reword(words, share, self.words, self.chance)).rstrip(".") + "."
        parts.insert(self.chance.randrange(len(parts) + 1), copy)
        return " ".join(parts)

    def small(self, size: int, classes: int) -> Task:
        """Honest classes, and others in which a few students share some words, lightly edited."""
        plants = [(2, 15), (2, 30), (2, 50), (3, 50), (5, 80)]  # Students, and words.
        jobs = []
        for members, length in plants * (classes // 2):
            texts = self.chance.sample(self.essays, size)
            words = self.stretch(texts[0], length)
            texts[1:members] = (self.paste(words, 0.05, text) for text in texts[1:members])
            jobs.append(self.job(texts))
        jobs += [self.job(self.chance.sample(self.essays, size)) for _ in range(classes)]

        def judge(results: Results) -> Figures:
            honest = [row for rows in results[-classes:] for row in rows.values()]
            figures = {"accused": statistics.mean(r["score"] >= ACCUSING_SCORE for r in honest)}
            figures["touched"] = statistics.mean(row["counted"] >= LINKING_WORDS for row in honest)
            for place, (members, length) in enumerate(plants):
                copiers = [rows["1"] for rows in results[place : -classes : len(plants)]]
                caught = statistics.mean(row["counted"] >= length / 2 for row in copiers)
                figures[f"{members} x {length}"] = caught
            return figures

        return Task(f"classes of {size}", self.prompt, jobs, judge)

    def large(self, size: int, classes: int, pairs: int = 12) -> Task:
        """Pairs share 25 words that are the first one's own, with three in ten edited."""
        jobs = []
        for _ in range(classes):
            texts = self.chance.sample(self.essays, size)
            uses = Counter(triple for text in texts for triple in triples([text]))
            for first in range(0, 2 * pairs, 2):
                for donor in (first, *range(2 * pairs + first, size)):
                    words = self.stretch(texts[donor], 25)
                    if statistics.mean(uses[triple] == 1 for triple in triples(words)) >= 0.6:
                        break
                texts[first], texts[donor] = texts[donor], texts[first]
                texts[first + 1] = self.paste(words, 0.3, texts[first + 1])
            jobs.append(self.job(texts))

        def judge(results: Results) -> Figures:
            ranked, accused = 0, []
            for rows in results:
                evidence: dict[tuple[int, ...], float] = defaultdict(float)
                for name, row in rows.items():
                    for other, value in row["evidence"].items():
                        pair = tuple(sorted((int(name), int(other))))
                        evidence[pair] = max(evidence[pair], value)
                top = sorted(evidence, key=lambda pair: -evidence[pair])[: 2 * pairs]
                ranked += sum((first, first + 1) in top for first in range(0, 2 * pairs, 2))
                accused += [rows[str(i)]["score"] >= ACCUSING_SCORE for i in range(2 * pairs, size)]
            return {"accused": statistics.mean(accused), "ranked": ranked / (pairs * classes)}

        return Task(f"classes of {size}", self.prompt, jobs, judge)


def read_prompts(path: Path) -> dict[str, list[str]]:
    prompts = defaultdict(list)
    with path.open(encoding="utf8", newline="\n") as file:
        for row in map(json.loads, file):
            if len(row["text"].split()) >= 80:
                prompts[row["id"].split("/")[0]].append(row["text"])
    return prompts


def lean_on(set_text: str, essays: list[str], chance: random.Random) -> list[str]:
    """Essays of which up to two thirds are unmarked lines of a set text, mostly the same few."""
    lines = [line.split() for line in sentences(set_text)]
    weights = [1 / rank for rank in chance.sample(range(1, len(lines) + 1), len(lines))]
    others = set_text.split()
    result = []
    for essay in essays:
        own = sentences(" ".join(essay.split()[: chance.randint(80, 140)]))
        for start in set(chance.choices(range(len(lines)), weights, k=chance.randint(0, 4))):
            words = sum(lines[start : start + chance.choice((1, 1, 2, 3))], [])
            words = words[chance.randint(0, len(words) // 4) :]
            taken = " ".join(reword(words, chance.uniform(0, 0.2), others, chance))
            own.insert(chance.randrange(len(own) + 1), taken.rstrip(".") + ".")
        result.append(" ".join(own))
    return result


def class_tasks(data: Path, scratch: Path, seed: int, draws: int) -> Iterator[Task]:
    prompts = read_prompts(data / "essays.jsonl")
    # The essays that share the least become those of a class that leans on a text very heavily.
    variety = {
        prompt: len(triples(texts[:100])) / len(" ".join(texts[:100]).split())
        for prompt, texts in prompts.items()
    }
    set_text = max((data / "short-answers").glob("orig*"), key=lambda path: path.stat().st_size)
    prompts["made-up"] = lean_on(
        set_text.read_text(encoding="utf8"),
        prompts[max(variety, key=variety.__getitem__)],
        random.Random(seed),
    )
    for prompt, essays in sorted(prompts.items()):
        classes = Classes(prompt, essays, scratch, seed)
        yield classes.small(25, 10 * draws)
        yield classes.large(300, draws)
        yield classes.small(10, 10 * draws)
        yield classes.small(5, 10 * draws)


def short_answer_task(folder: Path, scratch: Path) -> Task:
    with (folder / "file_information.csv").open(encoding="utf8") as file:
        labels = {row["File"]: row["Category"] for row in csv.DictReader(file)}
    for path in folder.glob("*.txt"):
        side = scratch / ("originals" if labels[path.name] == "orig" else "answers")
        side.mkdir(exist_ok=True)
        (side / path.name).write_bytes(path.read_bytes())

    def judge(results: Results) -> Figures:
        flagged = defaultdict(list)
        for name, row in results[0].items():
            honest = labels[Path(name).name] == "non"
            flagged["accused" if honest else "caught"].append(row["score"] >= ACCUSING_SCORE)
        return {name: statistics.mean(values) for name, values in sorted(flagged.items())}

    job = f"against\t{scratch / 'answers'}\t{scratch / 'originals'}"
    return Task("short answers", "answers", [job], judge)


def meeting(box: Box, others: list[Box]) -> list[Box]:
    return [o for o in others if all(o[s] < box[s + 1] and box[s] < o[s + 1] for s in (0, 2))]


def share_covered(box: Box, others: list[Box]) -> float:
    left = [set(range(box[s], box[s + 1])) for s in (0, 2)]
    size = sum(map(len, left))
    for other in meeting(box, others):
        for side, s in zip(left, (0, 2), strict=True):
            side.difference_update(range(other[s], other[s + 1]))
    return 1 - sum(map(len, left)) / size


def plagdet(truths: list[list[Box]], results: Results) -> Figures:
    """As defined by Potthast, Stein, Barrón-Cedeño and Rosso (2010), macro-averaged."""
    recalls, precisions, pieces = [], [], []
    for cases, result in zip(truths, results, strict=True):
        found: list[Box] = [(*passage["a"], *passage["b"]) for passage in result["passages"]]
        recalls += [share_covered(case, found) for case in cases]
        precisions += [share_covered(box, cases) for box in found]
        pieces += [count for case in cases if (count := len(meeting(case, found)))]
    recall, precision = statistics.mean(recalls), statistics.mean(precisions)
    f1 = statistics.harmonic_mean([recall, precision])
    return {"plagdet": f1 / math.log2(1 + statistics.mean(pieces))}


def alignment_task(folder: Path, half: int) -> Task:
    jobs, truths = [], []
    for listing in sorted(folder.glob("0*/pairs")):
        for line in listing.read_text(encoding="utf8").splitlines()[half::2]:
            a, b = line.split()
            jobs.append(f"compare\t{folder / 'susp' / a}\t{folder / 'src' / b}")
            tree = ElementTree.parse(listing.with_name(f"{Path(a).stem}-{Path(b).stem}.xml"))
            cases = []
            for feature in tree.iterfind("feature[@name='plagiarism']"):
                this, source = (int(feature.attrib[f"{s}_offset"]) for s in ("this", "source"))
                lengths = [int(feature.attrib[f"{s}_length"]) for s in ("this", "source")]
                cases.append((this, this + lengths[0], source, source + lengths[1]))
            truths.append(cases)
    return Task("alignment", f"half{half + 1}", jobs, lambda results: plagdet(truths, results))
