"""These tests use the installed package, as scripts/test leaves it."""

import sysconfig
from pathlib import Path

import pytest


@pytest.fixture
def command(nearkin):
    """The package's own `nearkin` command, in the same folder as the native one."""
    program = type(nearkin)(nearkin.folder)
    program.path = Path(sysconfig.get_path("scripts"), "nearkin")
    return program


@pytest.fixture
def texts(prose):
    """Sixty texts: every third is the one before it with its last words changed."""
    made = []
    for i in range(60):
        kept = 100 - i // 3
        made.append(f"{made[-1][: 8 * kept]} {prose(100 - kept)}" if i % 3 == 2 else prose(100))
    return made


@pytest.fixture
def jaccard():
    def shingles(text):
        words = text.split()
        return {tuple(words[i : i + 5]) for i in range(len(words) - 4)}

    return lambda a, b: len(shingles(a) & shingles(b)) / len(shingles(a) | shingles(b))


@pytest.fixture
def truth(texts, jaccard):
    """The pairs of `texts` at 0.8 or more. Only neighbours share any words."""
    scored = [(i - 1, i, jaccard(texts[i - 1], texts[i])) for i in range(1, len(texts))]
    found = [pair for pair in scored if pair[2] >= 0.8]
    assert 5 < len(found) < 20
    return found
