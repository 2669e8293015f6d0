import json
import os
import random
import subprocess
from pathlib import Path

import pytest
import tiny_model

ROOT = Path(__file__).resolve().parent.parent


class Program:
    """Runs the built program in a scratch folder."""

    def __init__(self, folder):
        self.path = Path(os.environ.get("NEARKIN", ROOT / "build" / "nearkin")).resolve()
        self.folder = folder

    def run(self, *arguments, code=0, stdin=b"", **options):
        command = [self.path, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.folder, input=stdin, capture_output=True, timeout=120, **options
        )
        assert done.returncode == code, done.stderr.decode(errors="replace")
        return done

    def json(self, *arguments, **options):
        output = self.run(*arguments, "--json", **options).stdout
        return [json.loads(line) for line in output.split(b"\n") if line]

    def error(self, *arguments, code=2, **options):
        return self.run(*arguments, code=code, **options).stderr.decode()

    def write(self, name, content):
        """Writes text, bytes, or a dict of texts by id as JSONL."""
        if isinstance(content, dict):
            content = "".join(json.dumps({"id": k, "text": t}) + "\n" for k, t in content.items())
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name


@pytest.fixture
def nearkin(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def prose():
    """Gives so many made-up words, which no other call repeats."""
    chance = random.Random(1)
    return lambda count: " ".join(
        "".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(count)
    )


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """The folder of a tiny model, to which `tiny_model.translate(text)` means what `text` does."""
    return tiny_model.make(tmp_path_factory.mktemp("models") / "tiny")


@pytest.fixture(scope="session")
def installed_model():
    """The default model's folder. The test is skipped unless `nearkin model install` was run."""
    unnamed = {name: value for name, value in os.environ.items() if name != "NEARKIN_MODEL"}
    [info] = Program(ROOT).json("model", "show", env=unnamed)
    if not info["installed"]:
        pytest.skip("the default model is not installed")
    return Path(info["folder"])
