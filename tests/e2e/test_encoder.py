"""The encoder against its publishers' code, through bench/embed."""

import json
import random
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tiny_model
from tokenizers import Tokenizer

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures" / "encoder"
SENTENCES = (FIXTURES / "sentences.txt").read_text().splitlines()


@pytest.fixture(scope="module", params=[*tiny_model.VARIETIES, "default"])
def variety(request, tmp_path_factory):
    name = request.param
    if name == "default":
        return name, request.getfixturevalue("installed_model")
    return name, tiny_model.make(tmp_path_factory.mktemp(name), **tiny_model.VARIETIES[name])


@pytest.fixture
def embed(nearkin):
    def run(folder, lines, wanted, *flags):
        nearkin.write("lines", "".join(line + "\n" for line in lines))
        command = [nearkin.path.parent / "bench" / "embed", folder, "lines", f"--{wanted}", "out"]
        subprocess.run([*command, *flags], cwd=nearkin.folder, check=True, capture_output=True)
        out = nearkin.folder / "out"
        if wanted == "vectors":
            return np.fromfile(out, np.float32).reshape(len(lines), -1)
        return [list(map(int, line.split())) for line in out.read_text().splitlines()]

    return run


def test_tokens_and_vectors_are_those_of_sentence_transformers(variety, embed):
    name, folder = variety
    recorded = np.load(FIXTURES / "recorded.npz")
    assert sum(embed(folder, SENTENCES, "tokens"), []) == recorded[f"{name}-tokens"].tolist()
    ours, theirs = embed(folder, SENTENCES, "vectors"), recorded[f"{name}-vectors"].astype(float)
    assert (ours * theirs).sum(axis=1).min() > 0.997
    assert abs(ours @ ours.T - theirs @ theirs.T).max() < 0.02


def test_tokens_are_the_publishers_for_any_text(variety, embed):
    chance = random.Random(1)
    odd = [
        " ",
        "  ",
        "\t",
        "\r",
        "\u00a0",
        "\u200b",
        "\u200d",
        "\u0301",
        "\ufeff",
        "▁",
        "##",
        "</s>",
    ]
    bits = [*"".join(SENTENCES), *" ".join(SENTENCES).split(), *odd * 60]
    bits += [chr(c) for c in [*range(0x20, 0x600, 3), *range(0x2000, 0x3400, 13)]]
    lines = ["".join(chance.choices(bits, k=chance.randrange(12))) for _ in range(3000)]
    theirs = Tokenizer.from_file(str(variety[1] / "tokenizer.json"))
    theirs.no_padding()
    for line, ours in zip(lines, embed(variety[1], lines, "tokens"), strict=True):
        assert ours == theirs.encode(line.strip()).ids, ascii(line)


def test_a_vector_depends_on_its_text_alone(variety, embed):
    folder = variety[1]
    together = embed(folder, SENTENCES, "vectors")
    backwards = embed(folder, SENTENCES[::-1] * 2, "vectors", "--threads", "3", "--avx2")
    assert np.array_equal(together[::-1], backwards[len(SENTENCES) :])
    assert np.array_equal(together[4:5], embed(folder, SENTENCES[4:5], "vectors"))


def test_a_document_is_read_to_its_end(model, embed, prose):
    start = prose(400)
    texts = [start + " " + prose(400), start + " " + prose(400)]
    first, second, translated = embed(
        model, [*texts, tiny_model.translate(texts[0])], "vectors", "--documents"
    )
    assert first @ translated > 0.999
    assert first @ second < 0.85


def test_long_texts_on_one_subject_stay_apart(model, embed, prose):
    chance = random.Random(1)
    subject = [prose(8).capitalize() + "." for _ in range(30)]
    texts = [" ".join(chance.choices(subject, k=1000)) for _ in range(2)]
    first, second = embed(model, texts, "vectors", "--documents")
    assert first @ second < 0.7


def test_notices_with_other_figures_stay_apart(model, embed):
    notice = "The dividend is {} cents, payable on April {} to holders on March {}."
    texts = [notice.format(*figures) for figures in [(11, 17, 20), (11, 14, 17)]]
    first, second, translated = embed(
        model, [*texts, tiny_model.translate(texts[0])], "vectors", "--documents"
    )
    assert first @ second < 0.9 and first @ translated > 0.999


def test_texts_that_the_model_cannot_read_are_alike_only_if_they_are_the_same(model, embed):
    texts = ["ᚠᚢᚦ ᚨᚱ", "ᚷᚹᚺ ᚾᛁ", "ᚠᚢᚦ ᚨᚱ", "", "\u200b"]
    vectors = embed(model, texts, "vectors", "--documents")
    same = np.array([[a == b for a in texts] for b in texts])
    assert np.array_equal(vectors @ vectors.T > 0.5, same)


def test_the_cache_encodes_only_what_is_new_and_changes_no_vector(nearkin, model, embed, prose):
    def read(texts, *flags, folder=model):
        cached = embed(folder, texts, "vectors", "--documents", "--cache", "cache", *flags)
        assert np.array_equal(cached, embed(folder, texts, "vectors", "--documents"))
        return {path: path.stat().st_ino for path in (nearkin.folder / "cache").iterdir()}

    texts = [prose(50) for _ in range(4)]
    first = read(texts[:2])
    second = read(texts)
    assert len(first) == 2 and len(second) == 4 and first.items() < second.items()
    assert (nearkin.folder / "cache").stat().st_mode & 0o077 == 0

    shortened, emptied = first
    cut(shortened, -1)
    cut(emptied, 0)
    assert len(read(texts).items() - second.items()) == 2
    read(texts, folder=tiny_model.make(nearkin.folder / "other", seed=2))

    [newest] = read([prose(50)], "--cache-bytes", "5000")
    assert newest not in second


def test_a_cache_that_cannot_be_written_costs_only_time(nearkin, model, embed):
    flags = ["--documents", "--cache", nearkin.write("a-file", "")]
    assert np.array_equal(*(embed(model, SENTENCES, "vectors", *flags[:n]) for n in (1, 3)))


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def cut(path, size):
    path.write_bytes(path.read_bytes()[:size])


def spoil(path):
    path.write_bytes(path.read_bytes()[:-4000] + b"\xff" * 4000)


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("config.json", lambda path: edit(path, model_type="mpnet"), 'model_type "mpnet"'),
        ("config.json", lambda path: edit(path, hidden_act="relu"), 'hidden_act "relu"'),
        ("config.json", lambda path: edit(path, num_attention_heads=0), "num_attention_heads"),
        ("config.json", lambda path: edit(path, num_hidden_layers=3), "encoder.layer.2"),
        ("config.json", lambda path: edit(path, intermediate_size=9), "not of the size"),
        ("config.json", lambda path: cut(path, 20), "config.json"),
        ("tokenizer.json", lambda path: edit(path, model={"type": "BPE"}), 'tokenizer "BPE"'),
        ("tokenizer.json", Path.unlink, "no tokenizer.json"),
        ("1_Pooling/config.json", lambda path: edit(path, pooling_mode_max_tokens=True), "max"),
        ("model.safetensors", lambda path: cut(path, -1), "cut short"),
        ("model.safetensors", lambda path: cut(path, 0), "no safetensors header"),
        ("model.safetensors", spoil, "not numbers"),
        ("model.safetensors", lambda path: path.write_text("version https://git-lfs"), "git lfs"),
    ],
)
def test_a_model_that_cannot_be_run_is_refused_with_the_cause(nearkin, name, change, words):
    change(tiny_model.make(nearkin.folder / "mine", width=16) / name)
    assert words in nearkin.error("model", "show", "--model", "mine")
