"""Fits the weights of query/essays/meaning/model.cc, by logistic regression."""

import io
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from harness import NEARKIN
from leads_classes import Class, Essay
from numpy.typing import NDArray

Table = NDArray[np.float64]
Rows = NDArray[np.bool_]

FACTS = NEARKIN.parent / "bench" / "leads_facts"
MODEL = Path(__file__).parent.parent / "query" / "essays" / "meaning" / "model.cc"

# The facts in the order of model.h, each with the sign that its weight must have, or 0 for either.
LINK_SIGNS = {
    "cosine": 1,
    "length": 0,
    "cosine_by_length": 0,
    "rare_words": 1,
    "unequal": -1,
    "own_subject": -1,
    "other_subject": -1,
    "background": -1,
    "constant": 0,
}
CHAIN_SIGNS = {
    **dict.fromkeys(["worth", "links", "in_step", "weakest"], 1),
    **dict.fromkeys(["unequal_sides", "returns", "own_details", "crosswise"], -1),
    **{"cosine": 1, "unequal": -1, "mutual": 1},
    **dict.fromkeys(["rival", "own_subject", "background"], -1),
    "constant": 0,
}
RIDGE = 0.05
# The bar lets this share of honest essays through, in classes of the size that fares worst.
MOST_MARKED = 0.004
# Marking an honest essay costs this many times what missing a rewrite does.
HONEST_WEIGHT = 2.0
# No translation in the data is on a subject that its class shares. So rewrites stand in for such,
# and honest essays for honest ones in another language, each at this weight.
REWRITE_AS_TRANSLATION, HONEST_AS_FOREIGN = 0.05, 0.5
# Links are many, so they are taken from one honest class in so many.
HONEST_STEP = 3


@dataclass
class Weighed:
    """Links or chains, one in each row."""

    places: NDArray[np.int64]  # The class, the two texts, and the bytes of each.
    foreign: Rows
    facts: Table
    truths: Rows
    honest: Rows
    translated: Rows


def regress(facts: Table, truths: Rows, weights: Table, signs: dict[str, int]) -> Table:
    """Newton's method. A fact whose weight gets the wrong sign is left out. The last is the
    constant, which the ridge spares."""
    used = weights > 0
    facts, truths, weights = facts[used], truths[used], weights[used]
    ridge = np.diag([RIDGE] * (len(signs) - 1) + [0.0])
    while True:
        fitted = np.zeros(len(signs))
        for _ in range(20):
            odds = (1 + np.tanh(facts @ fitted / 2)) / 2
            slope = facts.T @ (weights * (odds - truths)) + ridge @ fitted
            curve = (facts.T * weights * odds * (1 - odds)) @ facts + ridge
            fitted -= np.linalg.solve(curve, slope)
        signed = fitted * list(signs.values())
        if signed.min() >= 0:
            return fitted
        facts[:, signed.argmin()] = 0


def originals(essay: Essay, start: int, end: int) -> set[str]:
    """Of the parts that hold a quarter or more of these bytes."""
    spans = zip(essay.parts, essay.byte_spans, strict=True)
    return {
        part.original for part, (a, b) in spans if min(b, end) - max(a, start) >= (end - start) / 4
    }


@cache
def are_related(one: str, other: str) -> bool:
    """Some originals in the data are versions of each other."""
    a, b = (set(re.findall(r"\w{4,}", text.lower())) for text in (one, other))
    return len(a & b) > 0.4 * min(len(a), len(b))


def weigh(what: str, weights: list[Table], files: dict[Path, Class], language: str) -> Weighed:
    """All that the check weighs in these classes, without what may be either true or false."""
    numbers = ",".join(map(str, np.concatenate(weights)))
    command: list[Path | str] = [FACTS, what, numbers, language, *files]
    table = np.loadtxt(io.BytesIO(subprocess.check_output(command)))
    places, classes = table[:, :7].astype(np.int64), list(files.values())
    honest = np.array([drawn.is_honest for drawn in classes])[places[:, 0]]
    translated = np.array([drawn.translated for drawn in classes])[places[:, 0]]
    truths, known = np.zeros(len(table), bool), np.ones(len(table), bool)
    for i in np.flatnonzero(~honest):
        place, a, b, *spans = places[i].tolist()
        texts = classes[place].texts
        ours, theirs = originals(texts[a], *spans[:2]), originals(texts[b], *spans[2:])
        truths[i] = bool(ours & theirs)
        known[i] = truths[i] or not any(are_related(x, y) for x in ours for y in theirs)
    foreign, facts = table[known, 7] > 0, table[known, 8:]
    return Weighed(places[known], foreign, facts, truths[known], honest[known], translated[known])


def fit_links(links: Weighed) -> tuple[Table, Table]:
    # Only the parts are known to belong together, so a sentence's best link is taken for its own.
    _, sentences = np.unique(links.places[:, :4], axis=0, return_inverse=True)
    cosines, best = links.facts[:, list(LINK_SIGNS).index("cosine")], np.zeros(len(sentences))
    np.maximum.at(best, sentences.ravel(), cosines)
    used = np.where(~links.truths | (cosines >= best[sentences.ravel()] - 0.02), 1.0, 0.0)
    rewrite = regress(links.facts, links.truths, used * ~links.translated, LINK_SIGNS)
    wordless = links.facts * [name != "rare_words" for name in LINK_SIGNS]
    used[links.truths & ~links.translated] *= REWRITE_AS_TRANSLATION
    return rewrite, regress(wordless, links.truths, used, LINK_SIGNS)


def find_bar(chains: Weighed, weights: Table, classes: list[Class]) -> float:
    """The least log odds that keep to MOST_MARKED."""
    essays = Counter(drawn.shape for drawn in classes if drawn.is_honest for _ in drawn.texts)
    odds, marked = chains.facts @ weights, {shape: set[tuple[int, int]]() for shape in essays}
    on_one_prompt = np.array([drawn.on_one_prompt for drawn in classes])[chains.places[:, 0]]
    for i in sorted(np.flatnonzero(on_one_prompt & ~chains.foreign), key=lambda i: -odds[i]):
        place, essay = chains.places[i, :2].tolist()
        shape = classes[place].shape
        marked[shape].add((place, essay))
        if len(marked[shape]) > MOST_MARKED * essays[shape]:
            return float(odds[i])
    return 0.0


def fit_chains(own: Weighed, forced: Weighed, classes: list[Class]) -> tuple[Table, Table]:
    used = np.where(own.honest, HONEST_WEIGHT, 1.0) * ~own.foreign
    used[own.translated & own.truths] = 0
    rewrite = regress(own.facts, own.truths, used, CHAIN_SIGNS)
    rewrite[-1] -= find_bar(own, rewrite, classes)
    # Names and numbers are written otherwise in another language.
    translation = regress(
        np.vstack([own.facts, forced.facts]) * [name != "own_details" for name in CHAIN_SIGNS],
        np.concatenate([own.truths, forced.truths]),
        np.concatenate(
            [own.foreign & (own.translated | own.honest), HONEST_AS_FOREIGN * forced.honest]
        ),
        CHAIN_SIGNS,
    )
    return rewrite, translation


def write_model(weights: list[Table]) -> None:
    def fields(signs: dict[str, int], values: Table) -> str:
        pairs = zip(signs, values + 0.0, strict=True)
        return "{" + (",\n" + " " * 5).join(f".{k} = {value:.2f}F" for k, value in pairs) + "}"

    both = (
        f"const LeadWeights {name} = {{\n"
        f"    {fields(LINK_SIGNS, link)},\n    {fields(CHAIN_SIGNS, chain)},\n}};\n\n"
        for name, link, chain in [
            ("kRewriteWeights", weights[0], weights[1]),
            ("kTranslationWeights", weights[2], weights[3]),
        ]
    )
    MODEL.write_text(
        '// Written by `bench/leads.py DATA --fit`.\n#include "query/essays/meaning/model.h"\n\n'
        f"namespace nearkin {{\n\n{''.join(both)}}}  // namespace nearkin\n"
    )


def fit(classes: list[Class], scratch: Path) -> None:
    """Which texts are kin is decided by the earlier weights, so fit again after a large change."""
    files = {drawn.write(scratch / f"{i}.jsonl"): drawn for i, drawn in enumerate(classes)}
    honest = {path: drawn for path, drawn in files.items() if drawn.is_honest}
    skipped = set(honest) - set(list(honest)[::HONEST_STEP])
    # The other honest classes have sentences that truly look alike, which only a chain tells.
    skipped |= {path for path, drawn in honest.items() if not drawn.on_one_prompt}
    fewer = {path: drawn for path, drawn in files.items() if path not in skipped}

    earlier = np.array(re.findall(r"(-?[\d.]+)F", MODEL.read_text()), float)
    weights = [part for one in np.split(earlier, 2) for part in np.split(one, [len(LINK_SIGNS)])]
    weights[0], weights[2] = fit_links(weigh("links", weights, fewer, "own"))
    own = weigh("chains", weights, files, "own")
    weights[1], weights[3] = fit_chains(own, weigh("chains", weights, honest, "foreign"), classes)
    write_model(weights)
