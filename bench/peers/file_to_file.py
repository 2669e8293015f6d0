"""One peer's dedup: file_to_file.py PEER CORPUS OUT THREADS writes kept JSONL under OUT/kept."""

import multiprocessing
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from common import DEDUP_R, DEDUP_T, WORDS, first_of_their_bands, shingle_hashes, shingles

HASHES = DEDUP_R * DEDUP_T
Sketcher = Callable[[list[bytes]], Any]


def texts_of(lines: list[bytes]) -> list[str]:
    return [orjson.loads(line)["text"] for line in lines]


def datasketch(lines: list[bytes]) -> Any:
    import xxhash
    from datasketch import MinHash

    sets = map(shingles, texts_of(lines))
    sketches = MinHash.generator(sets, num_perm=HASHES, hashfunc=xxhash.xxh32_intdigest)
    return [sketch.hashvalues for sketch in sketches]


def rensa(lines: list[bytes]) -> Any:
    from rensa import RMinHash

    hashes = shingle_hashes(texts_of(lines))
    return RMinHash.digest_matrix_from_flat_token_hashes(*hashes, HASHES, 1).to_rows()


def fastsketch(lines: list[bytes]) -> Any:
    from FastSketchLSH import FastSimilaritySketch

    # Its size must be a power of two.
    hashes = shingle_hashes(texts_of(lines))
    return FastSimilaritySketch(128).batch_csr(*hashes, prehashed=True, num_threads=1)[:, :HASHES]


def write_kept(lines: list[bytes], keep: Any, out: Path) -> None:
    with open(out / "kept" / "kept.jsonl", "wb") as file:
        file.writelines(line for line, kept in zip(lines, keep, strict=True) if kept)


def sketch_range(job: tuple[Sketcher, Path, int, int]) -> Any:
    sketcher, corpus, begin, end = job
    with open(corpus, "rb") as file:
        file.seek(begin)
        return np.asarray(sketcher(file.read(end - begin).splitlines()), np.uint64)


def with_library(sketcher: Sketcher, corpus: Path, out: Path, threads: int) -> None:
    """Shingling holds Python's lock, so several threads means several processes."""
    with open(corpus, "rb") as file:
        lines = file.readlines()
    ends = np.cumsum([0, *map(len, lines)]).tolist()
    cuts = [*ends[:-1:500], ends[-1]]
    jobs = [(sketcher, corpus, begin, end) for begin, end in zip(cuts, cuts[1:], strict=False)]
    if threads == 1:
        parts = list(map(sketch_range, jobs))
    else:
        with multiprocessing.get_context("fork").Pool(threads) as pool:
            parts = pool.map(sketch_range, jobs, 1)
    write_kept(lines, first_of_their_bands(np.concatenate(parts)), out)


def rensa_rho(corpus: Path, out: Path, threads: int) -> None:
    """Samples a few shingles of each document, and checks sparse ones in its own index."""
    os.environ["RAYON_NUM_THREADS"] = str(threads)
    from rensa import RMinHash, RMinHashLSH

    with open(corpus, "rb") as file:
        lines = file.readlines()
    hashes = shingle_hashes(texts_of(lines))
    matrix = RMinHash.digest_matrix_from_flat_token_hashes_rho(*hashes, HASHES, 1)
    rows = np.asarray(matrix.to_rows(), np.uint64)
    flagged = RMinHashLSH(0.8, HASHES, DEDUP_T).query_duplicate_flags_matrix_one_shot(matrix)
    # Its flags mark every member of a group, the first included.
    write_kept(lines, first_of_their_bands(rows) | ~np.asarray(flagged), out)


def daft(corpus: Path, out: Path, threads: int) -> None:
    os.environ.update(DAFT_ANALYTICS_ENABLED="0", DO_NOT_TRACK="1", SCARF_NO_ANALYTICS="true")
    import daft

    daft.set_runner_native(num_threads=threads)
    text = daft.col("text").normalize(remove_punct=True, lowercase=True, white_space=True)
    sketch = text.minhash(num_hashes=HASHES, ngram_size=WORDS, hash_function="xxhash")
    column = daft.read_json(str(corpus)).select(sketch).to_arrow()[0].combine_chunks()
    with open(corpus, "rb") as file:
        lines = file.readlines()
    write_kept(
        lines,
        first_of_their_bands(column.values.to_numpy().astype(np.uint64).reshape(-1, HASHES)),
        out,
    )


def datatrove(corpus: Path, out: Path, threads: int) -> None:
    from datatrove.executor import LocalPipelineExecutor
    from datatrove.pipeline.dedup import minhash
    from datatrove.pipeline.readers import JsonlReader
    from datatrove.pipeline.writers import JsonlWriter

    # A task reads whole files.
    lines = corpus.read_bytes().splitlines(keepends=True)
    (out / "shards").mkdir()
    for i, part in enumerate(np.array_split(np.arange(len(lines)), threads)):
        (out / "shards" / f"{i}.jsonl").write_bytes(b"".join(lines[j] for j in part))
    config = minhash.MinhashConfig(n_grams=WORDS, num_buckets=DEDUP_T, hashes_per_bucket=DEDUP_R)
    shards, signed, buckets, doomed = (f"{out}/{n}" for n in ("shards", "s", "b", "d"))
    writer = JsonlWriter(f"{out}/kept", compression=None)
    stages = [
        ([JsonlReader(shards), minhash.MinhashDedupSignature(signed, config)], threads),
        ([minhash.MinhashDedupBuckets(signed, buckets, config=config)], DEDUP_T),
        ([minhash.MinhashDedupCluster(buckets, doomed, config)], 1),
        ([JsonlReader(shards), minhash.MinhashDedupFilter(doomed), writer], threads),
    ]
    for i, (steps, tasks) in enumerate(stages):
        logs = f"{out}/logs/{i}"
        LocalPipelineExecutor(steps, tasks, threads, logs, start_method="fork").run()


def main() -> None:
    peer, corpus, out, threads = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4])
    (out / "kept").mkdir(parents=True)
    libraries = {"datasketch": datasketch, "rensa": rensa, "FastSketchLSH": fastsketch}
    if peer in libraries:
        with_library(libraries[peer], corpus, out, threads)
    else:
        {"rensa rho": rensa_rho, "Daft": daft, "datatrove": datatrove}[peer](corpus, out, threads)


if __name__ == "__main__":
    main()
