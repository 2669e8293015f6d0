"""Fits the weights of query/essays/meaning/model.cc, by logistic regression."""

import io
import re
import subprocess
from collections import defaultdict
from pathlib import Path

import numpy as np
from harness import NEARKIN
from leads_classes import Class, Essay
from numpy.typing import NDArray

Table = NDArray[np.float64]

FACTS = NEARKIN.parent / "bench" / "leads_facts"
SHARED_WORDS, COSINE = 1, 0  # Columns of LinkFacts.
# Marking an honest essay costs this many times what missing a rewrite does.
HONEST_WEIGHT = 3.0
RIDGE = 0.05


def regress(facts: Table, labels: Table, weights: Table) -> Table:
    """Newton's method. The last fact is the constant, which the ridge spares."""
    ridge = np.diag([RIDGE] * (facts.shape[1] - 1) + [0.0])
    fitted = np.zeros(facts.shape[1])
    for _ in range(30):
        odds = 1 / (1 + np.exp(-facts @ fitted))
        slope = facts.T @ (weights * (odds - labels)) + ridge @ fitted
        fitted -= np.linalg.solve((facts.T * weights * odds * (1 - odds)) @ facts + ridge, slope)
    return fitted


def originals(essay: Essay, start: float, end: float) -> set[str]:
    """Of the parts that hold a quarter or more of these bytes."""
    spans = zip(essay.parts, essay.spans(in_bytes=True), strict=True)
    return {
        part.original for part, (a, b) in spans if min(b, end) - max(a, start) >= (end - start) / 4
    }


def are_related(one: str, other: str) -> bool:
    """Some originals in the data are versions of each other."""
    a, b = (set(re.findall(r"\w{4,}", text.lower())) for text in (one, other))
    return len(a & b) > 0.4 * min(len(a), len(b))


def labelled(classes: list[Class], arguments: list[object]) -> tuple[Table, Table, Table]:
    """The places, the facts and the truth of all that is weighed, without the doubtful."""
    output = subprocess.run([FACTS, *map(str, arguments)], stdout=subprocess.PIPE, check=True)
    table = np.loadtxt(io.BytesIO(output.stdout))
    related: dict[tuple[str, str], bool] = {}
    truths = np.zeros(len(table))
    for i, (place, a, b, *spans) in enumerate(table[:, :7].astype(int).tolist()):
        drawn = classes[place]
        if drawn.is_honest:
            continue
        ours, theirs = originals(drawn.texts[a], *spans[:2]), originals(drawn.texts[b], *spans[2:])
        for pair in ((one, other) for one in ours for other in theirs):
            if pair not in related:
                related[pair] = are_related(*pair)
            truths[i] = 1 if ours & theirs else np.nan if related[pair] else truths[i]
    known = ~np.isnan(truths)
    return table[known, :7], table[known, 7:], truths[known]


def fit_links(classes: list[Class], paths: list[Path]) -> tuple[Table, Table]:
    places, facts, truths = labelled(classes, ["links", *paths])
    # Only the parts are known to belong together, so a sentence's best link is taken for its own.
    best: dict[tuple[float, ...], float] = defaultdict(float)
    sentences = [tuple(row) for row in places[:, :4].tolist()]
    for sentence, cosine in zip(sentences, facts[:, COSINE], strict=True):
        best[sentence] = max(best[sentence], cosine)
    used = (truths == 0) | (facts[:, COSINE] >= np.array([best[one] for one in sentences]) - 0.02)
    facts, truths = facts[used], truths[used]
    wordless = facts.copy()
    wordless[:, SHARED_WORDS] = 0
    equal = np.ones(len(truths))
    return regress(facts, truths, equal), regress(wordless, truths, equal)


def fit(monolingual: list[Class], translated: list[Class], scratch: Path) -> dict[str, Table]:
    """Which texts are kin is decided by the built weights, so fit again after a large change."""
    classes = monolingual + translated
    paths = [drawn.write(scratch / f"{i}.jsonl") for i, drawn in enumerate(classes)]
    link, foreign_link = fit_links(monolingual, paths[: len(monolingual)])
    given = [",".join(map(str, weights)) for weights in (link, foreign_link)]
    places, facts, truths = labelled(classes, ["chains", *given, *paths])
    honest = np.array([classes[int(place)].is_honest for place in places[:, 0]])
    chain = regress(facts, truths, np.where(honest, HONEST_WEIGHT, 1.0))
    return {"link": link, "foreign_link": foreign_link, "chain": chain}
