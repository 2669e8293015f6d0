import gzip
import io
import json
import resource
import tarfile
import zipfile

import pytest


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, compression=""):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def unpacked(path):
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    with tarfile.open(path) as archive:
        return {entry.name: archive.extractfile(entry).read() for entry in archive}


def texts(nearkin, *inputs, **options):
    errors = nearkin.error("index", "index", *inputs, **{"code": 0} | options)
    return {row["id"]: row["text"] for row in nearkin.json("export", "index")}, errors


PACKERS = {
    "a.zip": zipped,
    "a.tar": tarred,
    "a.tgz": lambda files: tarred(files, "gz"),
    "a.tar.xz": lambda files: tarred(files, "xz"),
}


@pytest.mark.parametrize("name", [*PACKERS, "-"])
def test_nested_archives_are_read_and_never_unpacked(nearkin, name):
    files = {
        "Zoë/../../escape.txt": b"one",
        "__MACOSX/Zoë/x.txt": b"litter",
        "inner.zip": zipped({"b.tgz": tarred({"./two.txt": b"two"}, "gz")}),
        "rows.jsonl.gz": gzip.compress(b'{"text":"three"}\n'),
    }
    archive = PACKERS.get(name, zipped)(files)
    found, _ = texts(nearkin, name if name == "-" else nearkin.write(name, archive), stdin=archive)
    assert found == {
        f"{name}/Zoë/../../escape.txt": "one",
        f"{name}/inner.zip/b.tgz/two.txt": "two",
        f"{name}/rows.jsonl.gz:1": "three",
    }
    assert not list(nearkin.folder.parent.rglob("escape.txt"))


def test_a_name_in_code_page_437_is_decoded(nearkin):
    archive = zipped({"MXller.txt": "text"}).replace(b"MXller", b"M\x81ller")
    assert list(texts(nearkin, nearkin.write("a.zip", archive))[0]) == ["a.zip/Müller.txt"]


@pytest.mark.memory
def test_what_cannot_be_read_is_named_and_the_rest_goes_on(nearkin, prose):
    deep = b"text"
    for level in range(10):
        deep = zipped({"x.zip" if level else "x.txt": deep})
    files = {
        "deep.zip": deep,
        "empty.zip": zipped({}),
        "cut.tgz": tarred({"a.txt": prose(5000).encode()}, "gz")[:9000],
        "huge.zip": zipped({"huge.txt": bytes(129 << 20)}),
        "good.txt": "good",
    }

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

    found, errors = texts(nearkin, nearkin.write("a.zip", zipped(files)), code=1, preexec_fn=cap)
    assert found == {"a.zip/good.txt": "good"}
    for cause in (
        "nested more than 8",
        "holds no files",
        "cut.tgz: the compressed data is cut off",
        "huge.txt: the file is larger",
    ):
        assert cause in errors


def test_an_archive_that_expands_too_far_is_refused(nearkin):
    block = gzip.compress(bytes(1 << 20))
    entry = tarfile.TarInfo(".DS_Store")
    entry.size = 4000 << 20
    nearkin.write("a.tgz", gzip.compress(entry.tobuf()) + block * 400)
    assert "expands to more than 100 times" in texts(nearkin, "a.tgz", code=1)[1]


@pytest.mark.parametrize("name", PACKERS)
def test_dedup_writes_an_archive_of_the_same_kind(nearkin, prose, name):
    text, other = prose(30).encode(), json.dumps({"text": prose(30)}).encode() + b"\n"
    rows = b'{"text":"' + text + b'"}\nbad\n' + other
    files = {
        "é.txt": text,
        "in.zip": zipped({"b.txt": text, "c.txt": "c"}),
        "r.jsonl": rows,
        "x.bin": bytes(99),
    }
    nearkin.run("dedup", nearkin.write(name, PACKERS[name](files)), "-o", "out", code=1)
    kept = nearkin.folder / "out/kept" / name
    assert unpacked(kept) == {"é.txt": text, "in.zip/c.txt": b"c", "r.jsonl": other}
    assert kept.read_bytes()[:2] == (nearkin.folder / name).read_bytes()[:2] or name == "a.tar"
    assert unpacked(nearkin.folder / "out/unreadable" / name) == {
        "r.jsonl": b"bad\n",
        "x.bin": bytes(99),
    }
