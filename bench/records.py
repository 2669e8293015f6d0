"""dedup on one corpus in each form that records come in, beside its time as plain JSONL."""

import argparse
import bz2
import gzip
import json
import lzma
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import NEARKIN, measure, read_texts


def as_lines(texts: list[str]) -> bytes:
    return "".join(json.dumps({"text": t}, ensure_ascii=False) + "\n" for t in texts).encode()


def as_chats(texts: list[str]) -> bytes:
    def chat(text: str) -> str:
        turns = [{"role": "user", "content": turn} for turn in text.split(". ", 5)]
        return json.dumps({"messages": turns}, ensure_ascii=False) + "\n"

    return "".join(map(chat, texts)).encode()


def as_array(texts: list[str]) -> bytes:
    return json.dumps([{"text": text} for text in texts], indent=1, ensure_ascii=False).encode()


def wet_records(texts: list[str]) -> list[bytes]:
    head = b"WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: http://example.org/%d\r\n"
    head += b"Content-Type: text/plain\r\nContent-Length: %d\r\n\r\n%b\r\n\r\n"
    return [head % (i, len(block), block) for i, block in enumerate(map(str.encode, texts))]


def as_parquet(texts: list[str]) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet as pq

    sink = pa.BufferOutputStream()
    pq.write_table(pa.table({"text": texts}), sink, row_group_size=1000, compression="zstd")
    return bytes(sink.getvalue())


FORMS: dict[str, Callable[[list[str]], bytes]] = {
    "jsonl": as_lines,
    "chats": as_chats,
    "json": as_array,
    "wet": lambda texts: b"".join(wet_records(texts)),
    "wet.gz": lambda texts: b"".join(gzip.compress(r, 6) for r in wet_records(texts)),
    "jsonl.xz": lambda texts: lzma.compress(as_lines(texts), preset=1),
    "jsonl.bz2": lambda texts: bz2.compress(as_lines(texts)),
    "parquet": as_parquet,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="JSONL")
    parser.add_argument("--forms", nargs="*", choices=FORMS, default=list(FORMS))
    parser.add_argument("--threads", type=int, nargs="*", default=[1, 2])
    arguments = parser.parse_args()
    texts = list(read_texts(arguments.source))
    for form in arguments.forms:
        with tempfile.TemporaryDirectory() as scratch:
            corpus, out = Path(scratch, f"corpus.{form}"), Path(scratch, "out")
            corpus.write_bytes(FORMS[form](texts))
            program = [sys.executable, "-m", "nearkin"] if form == "parquet" else [NEARKIN]
            command = [*program, "dedup", corpus, "-o", out]
            command += ["--text-field", "messages[].content"] * (form == "chats")
            for threads in arguments.threads:
                cost = measure([*command, "--threads", threads], runs=3, remove=out)
                removed = json.loads((out / "summary.json").read_text())["removed"]
                print(
                    f"{form}, {corpus.stat().st_size / 1e6:.0f} MB, {threads} threads: "
                    f"{cost.seconds:.2f} s, {cost.processor_seconds:.2f} s of processor time, "
                    f"{cost.peak_mib:.0f} MiB, {removed:,} removed",
                    flush=True,
                )


if __name__ == "__main__":
    main()
