"""Essay checkers on real essays with planted copies: time, and how many each ranks high."""

import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import NEARKIN, ROOT, Result, read_texts, run

CLASS, PLANTED, RUN_WORDS = 300, 12, 40
Pair = frozenset[str]


def make_class(source: Path, folder: Path) -> dict[Pair, bool]:
    """Returns each planted pair, and whether three words in ten of its copy were changed."""
    chance = random.Random(1)
    essays = [words for text in read_texts(source) if len(words := text.split()) >= 100][:CLASS]
    planted = {}
    for i in range(0, 4 * PLANTED, 2):
        start, edited = chance.randrange(len(essays[i]) - RUN_WORDS), i >= 2 * PLANTED
        copy = essays[i][start : start + RUN_WORDS]
        for place in chance.sample(range(RUN_WORDS), edited * RUN_WORDS * 3 // 10):
            copy[place] = chance.choice(chance.choice(essays))
        at = chance.randrange(len(essays[i + 1]))
        essays[i + 1][at:at] = copy
        planted[frozenset((f"{i}.txt", f"{i + 1}.txt"))] = edited
    folder.mkdir()
    for i, words in enumerate(essays):
        (folder / f"{i}.txt").write_text(" ".join(words))
    return planted


def scores(tool: str, output: str) -> Iterator[tuple[float, str, str]]:
    if tool == "nearkin":
        for row in map(json.loads, output.splitlines()):
            yield from ((s["evidence"], row["id"], s["id"]) for s in row["sources"])
    elif tool == "sim_text":
        lines = re.findall(r"(\S+) consists for (\d+) % of (\S+) material", output)
        yield from ((float(share), a, b) for a, share, b in lines)
    else:
        yield from ((float(score), a, b) for score, a, b in map(str.split, output.splitlines()))


def essays(source: Path, scratch: Path) -> Iterator[Result]:
    folder, output, peers = scratch / "class", scratch / "output", ROOT / "bench" / "peers"
    planted = make_class(source, folder)
    commands: dict[str, list[object]] = {
        "nearkin": [NEARKIN, "check", folder, "--json", "--threads", 1],
        "sim_text": ["sim_text", "-p", "-e", "-s", "-a", "-t1", "-r5", *sorted(folder.iterdir())],
        "copydetect": [sys.executable, peers / "copydetect_pairs.py", folder],
        "Dolos": ["node", peers / "dolos.mjs", Path(sys.prefix, "node_modules"), folder],
    }
    for tool, command in commands.items():
        cost = min((run(command, output) for _ in range(3)), key=lambda each: each.seconds)
        ranked = sorted(scores(tool, output.read_text()), reverse=True)
        pairs = dict.fromkeys(frozenset((Path(a).name, Path(b).name)) for _, a, b in ranked)
        top = [planted[pair] for pair in list(pairs)[: 2 * len(planted)] if pair in planted]
        found = f"verbatim {top.count(False)}/{PLANTED}, edited {top.count(True)}/{PLANTED}"
        yield Result("essays", source.stem, tool, 1, cost, found)
