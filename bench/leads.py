"""Measures how well `check --meaning` finds rewrites and translations, and fits its weights.

    bench/leads.py DATA
    bench/leads.py DATA --fit

DATA holds essays.jsonl and news.jsonl, and rewrites.jsonl and translations.jsonl, whose rows are
{set, topic, original, rewrite}. The weights are fitted on one half of each, and measured on the
other half. --fit writes them to query/essays/meaning/model.cc.
Both need `nearkin model install`, and --fit needs NumPy.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import NEARKIN
from leads_classes import (
    Class,
    event_classes,
    honest_classes,
    rewritten_classes,
    translated_classes,
    unreadable_classes,
)

FITTED_HALF, MEASURED_HALF = 0, 1
LEADS = ("rewritten", "translated")


def check(drawn: Class, route: str, scratch: Path) -> list[Any]:
    essays = range(drawn.texts[0].source or len(drawn.texts))
    command: list[object] = ["check", drawn.write(scratch / "essays.jsonl", essays), "--meaning"]
    if not drawn.is_honest:
        sources = drawn.write(scratch / "sources.jsonl", range(len(essays), len(drawn.texts)))
        if route == "index":
            index = Path(tempfile.mkdtemp(dir=scratch)) / "index"
            subprocess.run(
                [NEARKIN, "index", index, sources, "--meaning", "--json"],
                stdout=subprocess.DEVNULL,
                check=True,
            )
            command += ["--index", index]
        else:
            command += ["--sources", sources] if route == "sources" else [sources]
    output = subprocess.run([NEARKIN, *map(str, command), "--json"], capture_output=True)
    if output.returncode > 1:  # 1 says that some essay has no words.
        raise RuntimeError(output.stderr.decode())
    return [json.loads(line) for line in output.stdout.splitlines()][: len(essays)]


def covers(passages: list[Any], span: tuple[int, int]) -> bool:
    places = {i for passage in passages for i in range(*passage["a"]) if span[0] <= i < span[1]}
    return 2 * len(places) >= span[1] - span[0]


def judge(drawn: Class, rows: list[Any]) -> Iterator[tuple[tuple[str, str, str], bool]]:
    """Each observation, under its set, the shape of its class and what it is of."""
    for essay, row in zip(drawn.texts, rows, strict=False):
        found = [(one["id"], passage) for one in row["sources"] for passage in one["passages"]]
        leads = [passage for _, passage in found if passage["kind"] in LEADS]
        if essay.source is None:
            yield ("honest", drawn.shape, "marked"), bool(leads)
            yield (f"honest {drawn.name}", "any", "marked"), bool(leads)
            continue
        before, middle, after = essay.spans()
        right = [passage for source, passage in found if source == str(essay.source)]
        by_words = [passage for passage in right if passage["kind"] not in LEADS]
        yield (drawn.name, drawn.shape, "found"), covers(right, middle)
        yield (drawn.name, drawn.shape, "by words"), covers(by_words, middle)
        for other in (before, after):
            yield (drawn.name, drawn.shape, "wrong"), covers(leads, other)
        for passage in right:
            if passage["kind"] in LEADS:
                yield (drawn.name, drawn.shape, "called translated"), passage["kind"] == LEADS[1]


def measure(classes: list[Class], scratch: Path) -> None:
    seen: dict[tuple[str, str], dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for place, drawn in enumerate(classes):
        route = ("class", "sources", "index")[place % 3]
        for (name, shape, figure), value in judge(drawn, check(drawn, route, scratch)):
            seen[name, shape][figure].append(value)
    for (name, shape), figures in sorted(seen.items()):
        shares = (
            f"{figure} {statistics.mean(values):.1%} of {len(values)}"
            for figure, values in figures.items()
        )
        print(f"{name:14}{shape:14}{', '.join(shares)}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    data, chance = arguments.data, random.Random(arguments.seed)
    half = FITTED_HALF if arguments.fit else MEASURED_HALF
    kinds = rewritten_classes, translated_classes, honest_classes, event_classes, unreadable_classes
    classes = [drawn for kind in kinds for drawn in kind(data, half, chance)]
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.fit:
            from leads_fit import fit

            fit(classes, Path(scratch))
        else:
            measure(classes, Path(scratch))


if __name__ == "__main__":
    main()
