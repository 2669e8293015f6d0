"""nearkin beside its peers: time, memory, and what each finds against exhaustive search."""

import argparse
import json
import os
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from essay_contest import essays
from harness import NEARKIN, ROOT, Cost, Result, read_texts, run

PEERS = ROOT / "bench" / "peers"
TOOLS = {
    "dedup": ["nearkin", "FastSketchLSH", "rensa", "rensa rho", "Daft", "datasketch", "datatrove"],
    "sketch": ["nearkin", "FastSketchLSH", "rensa", "rensa rho"],
    "query": ["nearkin", "gaoya", "datasketch"],
}
Neighbours = dict[int, set[int]]


def exhaustive(corpus: Path, threshold: float, output: Path) -> Neighbours:
    """Without sketches. The tests hold this search equal to comparing every pair of strings."""
    run([NEARKIN, "pairs", corpus, "--exhaustive", "--threshold", threshold, "--json"], output)
    neighbours: Neighbours = defaultdict(set)
    for row in map(json.loads, output.read_text().splitlines()):
        neighbours[int(row["a"])].add(int(row["b"]))
        neighbours[int(row["b"])].add(int(row["a"]))
    return dict(neighbours)


def quality(right: int, wrong: int, missed: int) -> str:
    recall, precision = (right / (right + bad) if bad else 1 for bad in (missed, wrong))
    return f"recall {recall:.3f}, precision {precision:.3f}"


def dedup(tool: str, corpus: Path, threads: int, truth: Neighbours) -> tuple[Cost, str]:
    """A removal is right if a kept document is at the threshold; a miss is a kept duplicate."""
    out = corpus.with_name("out")
    command = [sys.executable, PEERS / "file_to_file.py", tool, corpus, out, threads]
    if tool == "nearkin":
        command = [NEARKIN, "dedup", corpus, "-o", out, "--threads", threads]
    costs: list[Cost] = []
    while len(costs) < 3 and sum(cost.seconds for cost in costs) < 10:
        shutil.rmtree(out, ignore_errors=True)
        costs.append(run(command, quiet=True))
    lines = (line for path in (out / "kept").iterdir() for line in path.read_bytes().splitlines())
    kept = {int(json.loads(line)["id"]) for line in lines}
    removed = set(range(corpus.read_bytes().count(b"\n"))) - kept
    right = sum(bool(truth.get(i, set()) & kept) for i in removed)
    missed = sum(any(j < i for j in truth[i] & kept) for i in kept & truth.keys())
    costs.sort(key=lambda cost: cost.seconds)
    return costs[(len(costs) - 1) // 2], quality(right, len(removed) - right, missed)


def in_memory(
    task: str, tool: str, corpus: Path, threads: int, truth: Neighbours
) -> tuple[Cost, str]:
    output = corpus.with_name("output")
    cost = run([sys.executable, PEERS / "in_memory.py", task, tool, corpus, threads], output)
    result = json.loads(output.read_text())
    judged = (
        [(set(result["found"]), set(truth))]
        if task == "sketch"
        else [(set(ids) - {i}, truth.get(i, set())) for i, ids in enumerate(result["found"])]
    )
    right = sum(len(found & true) for found, true in judged)
    wrong, missed = (sum(len(pair[side]) for pair in judged) - right for side in (0, 1))
    built = f"; built in {result['prepared']:.1f} s" if task == "query" else ""
    return Cost(result["seconds"], cost.peak_mib), quality(right, wrong, missed) + built


def contest(source: Path, scratch: Path, tasks: list[str], skipped: list[str]) -> Iterator[Result]:
    corpus = scratch / "corpus.jsonl"
    with corpus.open("w", encoding="utf8") as file:
        for i, text in enumerate(read_texts(source)):
            print(json.dumps({"id": str(i), "text": text}, ensure_ascii=False), file=file)
    processors = sorted(os.sched_getaffinity(0))
    for task in tasks:
        truth = exhaustive(corpus, 0.5 if task == "query" else 0.8, scratch / "truth")
        for threads in sorted({1, len(processors)}):
            os.sched_setaffinity(0, processors[:threads])  # Some peers start threads unasked.
            for tool in (tool for tool in TOOLS[task] if tool not in skipped):
                outcome = (
                    dedup(tool, corpus, threads, truth)
                    if task == "dedup"
                    else in_memory(task, tool, corpus, threads, truth)
                )
                yield Result(task, source.stem, tool, threads, *outcome)


def draw(results: list[Result], path: Path) -> None:
    """A panel for each task, on its first corpus and one thread."""
    from matplotlib import pyplot

    tasks = list(dict.fromkeys(result.task for result in results))
    figure, panels = pyplot.subplots(1, len(tasks), figsize=(3.4 * len(tasks), 2.8), squeeze=False)
    for task, panel in zip(tasks, panels[0], strict=True):
        rows = [r for r in results if r.task == task and r.threads == 1]
        rows = sorted(
            (r for r in rows if r.corpus == rows[0].corpus), key=lambda r: -r.cost.seconds
        )
        colours = ["#1f5fbf" if r.tool == "nearkin" else "#a9b2bf" for r in rows]
        bars = panel.barh([r.tool for r in rows], [r.cost.seconds for r in rows], color=colours)
        panel.bar_label(bars, fmt=" %.3g s")
        panel.set(
            title=f"{task}, {rows[0].corpus}", xscale="log", xlim=(0.01, 30 * rows[0].cost.seconds)
        )
        panel.spines[["top", "right"]].set_visible(False)
    figure.tight_layout()
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="*", help="JSONL with a text field")
    parser.add_argument("--essays", type=Path, help="JSONL of 300 or more essays on one subject")
    parser.add_argument("--tasks", nargs="*", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--skip", nargs="*", default=[], metavar="TOOL")
    parser.add_argument("--chart", type=Path, help="a PNG to write")
    arguments = parser.parse_args()
    results = []
    print("| Task | Corpus | Tool | Threads | Seconds | Peak MiB | Found |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        contests = [
            contest(c, Path(scratch), arguments.tasks, arguments.skip) for c in arguments.corpora
        ]
        if arguments.essays:
            contests.append(essays(arguments.essays, Path(scratch)))
        for r in (result for each in contests for result in each):
            results.append(r)
            cells = (
                r.task,
                r.corpus,
                r.tool,
                r.threads,
                f"{r.cost.seconds:.3g}",
                round(r.cost.peak_mib),
                r.quality,
            )
            print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    if arguments.chart:
        draw(results, arguments.chart)


if __name__ == "__main__":
    main()
