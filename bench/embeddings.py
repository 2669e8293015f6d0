"""Real embeddings for the benchmarks: those of a corpus's sentences, by a small sentence model."""

import argparse
import itertools
import re
from pathlib import Path

import numpy
import onnxruntime
from harness import read_texts
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
BATCH = 64


def sentences(corpus: Path, count: int) -> list[str]:
    """The first that have 6 to 30 words, repeats included."""
    parts = (part for text in read_texts(corpus) for part in re.split(r"(?<=[.!?])\s+", text))
    return list(
        itertools.islice((" ".join(p.split()) for p in parts if 6 <= len(p.split()) <= 30), count)
    )


def embed(texts: list[str]) -> numpy.ndarray:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(
        hf_hub_download(MODEL, "onnx/model_quantized.onnx"), options
    )
    tokens = [tokenizer.encode(text).ids for text in texts]
    vectors = numpy.empty((len(texts), 384), numpy.float32)
    by_length = sorted(range(len(texts)), key=lambda i: len(tokens[i]))
    for _, alike in itertools.groupby(by_length, lambda i: len(tokens[i])):
        while rows := list(itertools.islice(alike, BATCH)):
            ids = numpy.array([tokens[i] for i in rows])
            given = {
                "input_ids": ids,
                "attention_mask": numpy.ones_like(ids),
                "token_type_ids": 0 * ids,
            }
            vectors[rows] = model.run(None, given)[0].mean(axis=1)
    vectors /= numpy.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSONL with a text field")
    parser.add_argument("output", type=Path, help="a .npy file")
    parser.add_argument("--count", type=int, default=100_000)
    arguments = parser.parse_args()
    numpy.save(arguments.output, embed(sentences(arguments.corpus, arguments.count)))


if __name__ == "__main__":
    main()
