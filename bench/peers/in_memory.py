"""One library's work on texts in memory: in_memory.py sketch|query PEER CORPUS THREADS.

Prints {"seconds", "found"}. Only the work itself is timed.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from common import DEDUP_R, DEDUP_T, QUERY_R, QUERY_T, WORDS, load_texts, shingles

QUERIES = 2000


def sketching(peer: str, texts: list[str], threads: int) -> Callable[[], Any]:
    """Flags each text that has a candidate. The peers get their shingles for nothing."""
    if peer == "nearkin":
        import nearkin

        return lambda: list({i for pair in nearkin.pairs(texts, threads=threads) for i in pair[:2]})
    sets = [[s.decode() for s in shingles(text)] for text in texts]

    def places(flags: Any) -> list[int]:
        return [i for i, flag in enumerate(flags) if flag]

    if peer == "FastSketchLSH":
        from FastSketchLSH import LSH, FastSimilaritySketch

        def run() -> list[int]:
            matrix = FastSimilaritySketch(128).batch(sets, num_threads=threads)
            index = LSH(DEDUP_R * DEDUP_T, DEDUP_T, num_threads=threads)
            return places(index.insert_and_query_duplicates(matrix[:, : DEDUP_R * DEDUP_T].copy()))

        return run
    from rensa import RMinHash, RMinHashLSH

    suffix = "_rho" if peer == "rensa rho" else ""
    sketch = getattr(RMinHash, "digest_matrix_from_token_sets" + suffix)
    bands = RMinHashLSH(0.8, DEDUP_R * DEDUP_T, DEDUP_T)
    return lambda: places(
        bands.query_duplicate_flags_matrix_one_shot(sketch(sets, DEDUP_R * DEDUP_T, 1))
    )


def querying(peer: str, texts: list[str], threads: int, scratch: str) -> Callable[[], Any]:
    """Builds an index of the texts, and gives the ids that each of the first few finds."""
    queries = texts[:QUERIES]
    if peer == "nearkin":
        import nearkin

        ours = nearkin.Index(f"{scratch}/index", threads=threads)
        ours.add_many(texts)
        if threads > 1:
            return lambda: [[int(m.id) for m in found] for found in ours.query_many(queries, top=0)]
        return lambda: [[int(m.id) for m in ours.query(text, top=0)] for text in queries]
    if peer == "gaoya":
        from gaoya.minhash import MinHashStringIndex

        # It drops candidates by their estimate, so a threshold of 0.5 would halve its recall there.
        rust = MinHashStringIndex(32, 0.38, QUERY_T, QUERY_R, None, "word", True, (WORDS, WORDS))
        rust.par_bulk_insert_docs(list(range(len(texts))), texts)
        if threads > 1:
            return lambda: rust.par_bulk_query(queries)
        return lambda: [rust.query(text) for text in queries]
    import xxhash
    from datasketch import MinHash, MinHashLSH

    def sketches(some: list[str]) -> Any:
        options = {"num_perm": QUERY_R * QUERY_T, "hashfunc": xxhash.xxh32_intdigest}
        return MinHash.generator(map(shingles, some), **options)

    tables = MinHashLSH(num_perm=QUERY_R * QUERY_T, params=(QUERY_T, QUERY_R))
    for i, sketch in enumerate(sketches(texts)):
        tables.insert(i, sketch)
    return lambda: [tables.query(sketch) for sketch in sketches(queries)]


def main() -> None:
    task, peer, texts, threads = *sys.argv[1:3], load_texts(Path(sys.argv[3])), int(sys.argv[4])
    os.environ["RAYON_NUM_THREADS"] = str(threads)
    with tempfile.TemporaryDirectory() as scratch:
        started = time.perf_counter()
        work = (
            sketching(peer, texts, threads)
            if task == "sketch"
            else querying(peer, texts, threads, scratch)
        )
        prepared, times = time.perf_counter() - started, []
        for _ in range(3):
            started = time.perf_counter()
            found = work()
            times.append(time.perf_counter() - started)
    print(json.dumps({"seconds": sorted(times)[1], "prepared": prepared, "found": found}))


if __name__ == "__main__":
    main()
