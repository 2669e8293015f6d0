import math
import os
import pty
import subprocess

import pytest


def shingles(text):
    words = text.split()
    return set(zip(*(words[i:] for i in range(5)), strict=False))


def test_similarities_are_exact_and_offsets_are_code_points(nearkin, prose):
    shared = prose(40)
    a, b = f"zoë 😀 {prose(30)}\r\n{shared}", f"{shared} {prose(100)}"
    [row] = nearkin.json("compare", nearkin.write("a.txt", "\ufeff" + a), nearkin.write("b.txt", b))

    x, y = shingles(a.replace("😀", "")), shingles(b)
    assert row["jaccard"] == pytest.approx(len(x & y) / len(x | y))
    assert row["cosine"] == pytest.approx(len(x & y) / math.sqrt(len(x) * len(y)))
    assert row["containment"] == pytest.approx(len(x & y) / len(x))
    [passage] = row["passages"]
    assert a[slice(*passage["a"])] == b[slice(*passage["b"])] == shared
    assert (row["a"], row["b"], passage["kind"]) == ("a.txt", "b.txt", "verbatim")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_pair_list_goes_on_past_a_missing_file(nearkin, prose, encoding):
    for name in "a.txt", "b é.txt":
        nearkin.write(name, prose(20))
    lines = "a.txt\tb é.txt\r\n\r\na.txt\tgone.txt\r\na.txt\ta.txt\r\n"
    nearkin.write("pairs.tsv", lines.encode(encoding))

    rows = nearkin.json("compare", "--pairs", "pairs.tsv", code=1)
    assert [(row["b"], row["jaccard"]) for row in rows] == [("b é.txt", 0), ("a.txt", 1)]
    assert "gone.txt" in nearkin.error("compare", "--pairs", "pairs.tsv", code=1)


def test_wrong_requests_name_their_cause(nearkin, prose):
    a = nearkin.write("a.txt", prose(20))
    several = nearkin.write("many.jsonl", {"1": prose(9), "2": prose(9)})
    assert "two files" in nearkin.error("compare", a)
    assert "gone.txt" in nearkin.error("compare", a, "gone.txt")
    assert "more than one document" in nearkin.error("compare", a, several, code=1)
    assert "p:2: expected" in nearkin.error("compare", "--pairs", nearkin.write("p", "a\tb\na b\n"))


def test_a_terminal_shows_shared_words_in_colour_and_text_cannot_steer_it(nearkin, prose):
    start, end = prose(15), prose(15)
    nearkin.write("a.txt", f"{start} mine \x1b[2J {end}")
    nearkin.write("b.txt", f"{start} {end}")
    terminal, child = pty.openpty()
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"}
    command = [nearkin.path, "compare", "a.txt", "b.txt"]
    subprocess.run(command, cwd=nearkin.folder, stdout=child, env=environment, check=True)
    shown = b""
    while shown.count(end[-7:].encode()) < 2:
        shown += os.read(terminal, 1 << 16)
    os.close(child)
    os.close(terminal)

    assert f"\x1b[1;33m{start[:7]}\x1b[0m".encode() in shown
    assert b" mine" in shown and b"\x1b[2J" not in shown
    assert b"\x1b" not in nearkin.run("compare", "a.txt", "b.txt").stdout


def test_text_with_many_stray_control_characters_is_still_compared(nearkin, prose):
    text = prose(40)
    nearkin.write("scraped.txt", text.replace(" ", " \x17"))
    [row] = nearkin.json("compare", "scraped.txt", nearkin.write("clean.txt", text))
    assert row["jaccard"] == 1
