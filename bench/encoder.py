"""Encodes the same sentences with nearkin and with ONNX Runtime's int8, on one thread each.

    pip install -r bench/peers/encoder-requirements.txt
    python bench/encoder.py MODEL essays.jsonl [more.jsonl ...]

MODEL is a model's folder. It is exported to ONNX, fused by ONNX Runtime's optimizer for
transformers, and quantized by its quantize_dynamic. Speeds are tokens for each second of processor
time, tokenizing included and loading not. Agreement is the cosine with Sentence Transformers'
vectors in float32.
"""

import argparse
import itertools
import json
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from harness import NEARKIN, read_texts
from numpy.typing import NDArray
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer

Vectors = NDArray[np.float32]
# Gives the processor's seconds, and the vectors.
Contender = Callable[[], tuple[float, Vectors]]

INPUTS = ["input_ids", "attention_mask"]
BATCH_SIZES = [1, 8, 32]


def read_sentences(path: Path, count: int) -> list[str]:
    """Without repeats, which nearkin would encode only once."""
    texts = itertools.islice(read_texts(path), count)
    pieces = (piece for text in texts for piece in re.split(r"(?<=[.!?。])\s|\n\n", text))
    sentences = dict.fromkeys(" ".join(piece.split())[:400].strip() for piece in pieces)
    return list(filter(None, sentences))[:count]


class States(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: Any, mask: Any) -> Any:
        return self.model(input_ids=tokens, attention_mask=mask)[0]


def export(model: Any, folder: Path, seven_bits: bool) -> Path:
    plain, fused, quantized = (folder / f"{name}.onnx" for name in ("plain", "fused", "int8"))
    example = torch.ones((2, 9), dtype=torch.int64)
    torch.onnx.export(
        States(model).eval(),
        (example * 5, example),
        plain,
        input_names=INPUTS,
        output_names=["states"],
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in [*INPUTS, "states"]},
        dynamo=False,
    )
    shape = model.config.num_attention_heads, model.config.hidden_size
    optimized = optimize_model(str(plain), "bert", *shape, opt_level=0)
    fusions = {name: n for name, n in optimized.get_fused_operator_statistics().items() if n}
    print(f"ONNX Runtime {onnxruntime.__version__} fused {fusions}")
    optimized.save_model_to_file(str(fused))
    quantize_dynamic(
        fused,
        quantized,
        op_types_to_quantize=["MatMul", "Attention"],
        per_channel=True,
        reduce_range=seven_bits,
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )
    return quantized


def run_onnx(
    session: Any, tokenizer: Any, first_token: bool, sentences: list[str], batch_size: int
) -> tuple[float, Vectors]:
    """Sentences of one length go together, so that no padding is computed."""
    started = time.process_time()
    tokens = [tokenizer.encode(sentence).ids for sentence in sentences]
    rows: dict[int, Vectors] = {}
    by_length = sorted(range(len(tokens)), key=lambda i: len(tokens[i]))
    for _, group in itertools.groupby(by_length, key=lambda i: len(tokens[i])):
        while batch := list(itertools.islice(group, batch_size)):
            ids = np.array([tokens[i] for i in batch])
            [states] = session.run(None, dict(zip(INPUTS, [ids, np.ones_like(ids)], strict=True)))
            rows.update(zip(batch, states[:, 0] if first_token else states.mean(1), strict=True))
    vectors = np.array([rows[i] for i in range(len(tokens))])
    return time.process_time() - started, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def run_nearkin(model: Path, sentences: list[str], *flags: str) -> tuple[float, Vectors]:
    with tempfile.TemporaryDirectory() as folder:
        lines, out = Path(folder, "lines"), Path(folder, "vectors")
        lines.write_text("".join(sentence + "\n" for sentence in sentences))
        command = [NEARKIN.parent / "bench" / "embed", model, lines, "--vectors", out, *flags]
        done = subprocess.run(list(map(str, command)), capture_output=True, check=True)
        vectors = np.fromfile(out, np.float32).reshape(len(sentences), -1)
    return json.loads(done.stdout)["processor_seconds"], vectors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--sentences", type=int, default=1000, help="from each corpus")
    parser.add_argument("--runs", type=int, default=3, help="the fastest counts")
    parser.add_argument(
        "--seven-bits", action="store_true", help="for ONNX Runtime's weights, as AVX2 needs"
    )
    arguments = parser.parse_args()

    torch.set_num_threads(1)
    loading = {"dtype": "float32", "attn_implementation": "eager"}
    reference = SentenceTransformer(str(arguments.model), model_kwargs=loading)
    tokenizer = Tokenizer.from_file(str(arguments.model / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(reference.max_seq_length)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    with tempfile.TemporaryDirectory() as folder:
        session = onnxruntime.InferenceSession(
            export(reference[0].auto_model, Path(folder), arguments.seven_bits), options
        )
    pooling = json.loads((arguments.model / "1_Pooling" / "config.json").read_text())
    peer = partial(run_onnx, session, tokenizer, pooling["pooling_mode_cls_token"])

    print("| Corpus | Encoder | Tokens a second | Mean agreement | Least |\n|---|---|---|---|---|")
    for corpus in arguments.corpora:
        sentences = read_sentences(corpus, arguments.sentences)
        tokens = sum(len(tokenizer.encode(sentence).ids) for sentence in sentences)
        exact = reference.encode(sentences, normalize_embeddings=True)
        contenders: dict[str, Contender] = {
            "nearkin": partial(run_nearkin, arguments.model, sentences),
            "nearkin, AVX2": partial(run_nearkin, arguments.model, sentences, "--avx2"),
        }
        for size in BATCH_SIZES:
            contenders[f"ONNX Runtime, batches of {size}"] = partial(peer, sentences, size)
        rounds = [[run() for run in contenders.values()] for _ in range(arguments.runs)]
        for name, results in zip(contenders, zip(*rounds, strict=True), strict=True):
            speed = tokens / min(seconds for seconds, _ in results)
            agreement = (results[0][1] * exact).sum(axis=1)
            figures = f"{speed:,.0f} | {agreement.mean():.4f} | {agreement.min():.4f}"
            print(f"| {corpus.stem} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
