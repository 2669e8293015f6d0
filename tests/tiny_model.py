"""Makes small sentence encoders with random weights, saved as Sentence Transformers saves them.

Their tokens are letters and pairs of letters, so two texts are alike as far as they share pairs.
Each Cyrillic token means the same as a Latin one: `translate(text)` has the meaning of `text` and
none of its words.
"""

import base64
import itertools
import json
import string
import struct

import numpy as np

LATIN = string.ascii_lowercase
CYRILLIC = "абвгдежзиклмнопрстуфхцчшщэ"
OTHER_PIECES = [*string.digits, *".,;:!?'-()", *"éñßاللغة中文字ไทยहिन्द"]
# The Unigram tokenizer's own normalization.
REPLACEMENTS = {c: c.lower() for c in LATIN.upper() + CYRILLIC.upper()}
REPLACEMENTS |= {"ﬁ": "fi", "e\u0301": "é", "\u00a0": " ", "\n": " ", "\u200b": ""}


def translate(text):
    return text.translate(str.maketrans(LATIN + LATIN.upper(), CYRILLIC + CYRILLIC.upper()))


def character_map(replacements):
    """SentencePiece's double-array trie, with a block of 256 units for each node."""
    units, texts, blocks = [256 << 10] + [0] * 511, b"", {b"": 256}
    for key, replacement in replacements.items():
        key = key.encode()
        for end in range(1, len(key) + 1):
            place = blocks[key[: end - 1]] ^ key[end - 1]
            if key[:end] not in blocks:
                blocks[key[:end]] = len(units)
                units[place] = (place ^ len(units)) << 10 | key[end - 1]
                units += [0] * 256
        units[place] |= 1 << 8
        units[blocks[key]] = 1 << 31 | len(texts)
        texts += replacement.encode() + b"\0"
    trie = struct.pack(f"<{len(units)}I", *units)
    return base64.b64encode(struct.pack("<I", len(trie)) + trie + texts).decode()


def added_tokens(names):
    flags = {"single_word": False, "rstrip": False, "normalized": False, "special": True}
    return [
        {"id": i, "content": name, "lstrip": name == "<mask>", **flags}
        for i, name in enumerate(names)
    ]


def word_piece(pieces):
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    tokens = special + pieces + ["##" + piece for piece in pieces]
    return tokens, {
        "added_tokens": added_tokens(special),
        "normalizer": {
            "type": "BertNormalizer",
            **dict.fromkeys(["clean_text", "handle_chinese_chars", "lowercase"], True),
            "strip_accents": None,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {token: i for i, token in enumerate(tokens)},
        },
    }


def unigram(pieces):
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    tokens = special + ["▁"] + pieces + ["▁" + piece for piece in pieces]
    chance = np.random.RandomState(0)
    scores = {}
    for token in tokens:
        scores.setdefault(translate(token), chance.uniform(-9, -6))
    metaspace = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}
    return tokens, {
        "added_tokens": added_tokens(special),
        "normalizer": {"type": "Precompiled", "precompiled_charsmap": character_map(REPLACEMENTS)},
        "pre_tokenizer": {
            "type": "Sequence",
            "pretokenizers": [{"type": "WhitespaceSplit"}, metaspace],
        },
        "post_processor": {"type": "BertProcessing", "cls": ["<s>", 0], "sep": ["</s>", 2]},
        "model": {
            "type": "Unigram",
            "unk_id": 3,
            "vocab": [[token, scores[translate(token)]] for token in tokens],
        },
    }


def make_weights(tokens, config, seed, context):
    chance = np.random.RandomState(seed)  # Its numbers are the same in every NumPy.
    width, inner = config["hidden_size"], config["intermediate_size"]
    meanings = {}
    for token in tokens:
        meanings.setdefault(translate(token), chance.randn(width))
    weights = {"embeddings.word_embeddings.weight": [meanings[translate(t)] for t in tokens]}
    for name, rows in ("position", config["max_position_embeddings"]), ("token_type", 2):
        weights[f"embeddings.{name}_embeddings.weight"] = context * chance.randn(rows, width)

    def norm(name):
        weights[f"{name}.LayerNorm.weight"] = 1 + context * chance.randn(width) / 4
        weights[f"{name}.LayerNorm.bias"] = context * chance.randn(width) / 8

    def linear(name, rows, columns):
        weights[f"{name}.weight"] = context * chance.randn(rows, columns) * 2 / columns**0.5
        weights[f"{name}.bias"] = context * chance.randn(rows) / 8

    norm("embeddings")
    for layer in (f"encoder.layer.{i}" for i in range(config["num_hidden_layers"])):
        for part in "self.query", "self.key", "self.value", "output.dense":
            linear(f"{layer}.attention.{part}", width, width)
        linear(f"{layer}.intermediate.dense", inner, width)
        linear(f"{layer}.output.dense", width, inner)
        norm(f"{layer}.attention.output")
        norm(f"{layer}.output")
    return weights


def safetensors(weights, dtype):
    header, data = {}, b""
    for name, values in weights.items():
        values = np.asarray(values, "<f2" if dtype == "F16" else "<f4")
        stored = ((values.view("<u4") >> 16).astype("<u2") if dtype == "BF16" else values).tobytes()
        offsets = [len(data), len(data) + len(stored)]
        header[name] = {"dtype": dtype, "shape": values.shape, "data_offsets": offsets}
        data += stored
    text = json.dumps({"__metadata__": {"format": "pt"}, **header}).encode()
    text += b" " * (-len(text) % 8)
    return struct.pack("<Q", len(text)) + text + data


def make(
    folder, kind="bert", pooling="mean", dtype="F32", width=128, heads=4, seed=1, context=0.02
):
    """`context` is how far positions and layers change what the tokens say; 0.5 is a lot."""
    pieces = list(dict.fromkeys(OTHER_PIECES))
    for letters in LATIN, CYRILLIC:
        pieces += [*letters, *map("".join, itertools.product(letters, repeat=2))]
    tokens, tokenizer = word_piece(pieces) if kind == "bert" else unigram(pieces)
    config = {
        "model_type": kind,
        "vocab_size": len(tokens),
        "hidden_size": width,
        "intermediate_size": width + 40,
        "num_hidden_layers": 2,
        "num_attention_heads": heads,
        "max_position_embeddings": 162,
        "type_vocab_size": 2,
        "layer_norm_eps": 1e-5,
        "pad_token_id": 0 if kind == "bert" else 1,
    }
    steps = [("", "Transformer"), ("1_Pooling", "Pooling")]
    files = {
        "config.json": config,
        "tokenizer.json": tokenizer,
        "tokenizer_config.json": {
            "tokenizer_class": "PreTrainedTokenizerFast",
            "pad_token": tokens[config["pad_token_id"]],
        },
        "sentence_bert_config.json": {"max_seq_length": 160},
        "modules.json": [
            {"idx": i, "name": str(i), "path": path, "type": f"sentence_transformers.models.{step}"}
            for i, (path, step) in enumerate(steps)
        ],
        "1_Pooling/config.json": {
            "word_embedding_dimension": width,
            "pooling_mode_cls_token": pooling == "cls",
            "pooling_mode_mean_tokens": pooling == "mean",
        },
    }
    (folder / "1_Pooling").mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    weights = make_weights(tokens, config, seed, context)
    (folder / "model.safetensors").write_bytes(safetensors(weights, dtype))
    return folder


# Between them they have every kind of tokenizer, pooling and weight, and widths that need padding.
VARIETIES = {
    "bert": {"context": 0.5},
    "narrow-heads": {"width": 60, "heads": 5, "dtype": "F16", "context": 0.5},
    "roberta": {"kind": "xlm-roberta", "pooling": "cls", "dtype": "BF16", "context": 0.5},
}
