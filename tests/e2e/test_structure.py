"""One essay has the same parts and the same score in every format. Its text is model-written."""

import base64
import subprocess
import textwrap

import pytest
from documents import docx, docx_with, epub, line, odt, pdf, png, run

COVER = ["Keeping the Lights", "Ada Example", "HIST 101: Islands and Empires", "October 14, 2026"]
OWN = (
    "My grandfather rowed supplies out to the rock each spring, and he never once stayed for tea. "
    "I used to think that he disliked the keepers. After a term of reading I believe that he "
    "envied them, and this essay tries to say why. One history deserves to be heard at length."
)
QUOTED = (
    "Keepers trimmed their wicks every four hours through the night, polished the lenses at dawn, "
    "and wrote the weather in a ledger that inspectors could demand without warning. Whoever let "
    "the flame die lost both his wages and his cottage."
)
COPIED = (
    "Automation arrived slowly because shipowners distrusted gas valves, and because the harbour "
    "boards found families cheaper than engineers. The last resident crews were withdrawn only "
    "when helicopters made a monthly visit possible in any season."
)
NOTE = (
    "Dee Pretend, Lamps and Lenses: Oil and the Politics of the Coast (Leeds: Nowhere, 2018), 41."
)
REFERENCES = [
    "Example, A., and Sample, C. (2019). Why were the lights kept? Evidence from forty northern "
    "islands. Journal of Made-up Studies, 12(3), 45-67.",
    "Office for Coastal Lights. (2021). Lamp and lens statistics: Annual report on oil, wicks and "
    "wages. Nowhere Press.",
]
SOURCE = "\n\n".join([QUOTED, COPIED, NOTE, *REFERENCES])


def essay(paragraph: str, block: str) -> str:
    """From two patterns. Only its note says where the block is from."""
    before = "".join(map(paragraph.format, [*COVER, OWN]))
    after = "".join(map(paragraph.format, [COPIED, "What I Read", *REFERENCES]))
    return before + block.format(QUOTED) + after


def typeset() -> bytes:
    pages = ["", ""]
    rows = [(0, text, 72, 72) for text in [*COVER, OWN]]
    rows += [(0, QUOTED + "1", 108, 108), (0, COPIED, 108, 72), (1, "What I Read", 250, 250)]
    heights = [700, 700]
    for page, text, first, rest in rows + [(1, text, 72, 108) for text in REFERENCES]:
        for i, words in enumerate(textwrap.wrap(text, 72)):
            pages[page] += line(words, heights[page], x=rest if i else first)
            heights[page] -= 24
    return pdf(pages[0] + line(f"1 {NOTE}", 100, size=9), pages[1])


HTML = essay("<p>{}</p>", '<blockquote>{}<a href="#fn1">1</a></blockquote>') + f"<p id=fn1>{NOTE}"
FORMATS = {
    "a.docx": docx(
        essay(
            f"{run('{}')}</w:p><w:p>",
            f'<w:pPr><w:ind w:left="720"/></w:pPr>{run("{}")}<w:footnoteReference/></w:p><w:p>',
        ),
        footnotes=f"<w:footnote><w:p>{run(NOTE)}</w:p></w:footnote>",
    ),
    "a.odt": odt(
        essay(
            "<t:p>{}</t:p>",
            f'<t:p t:style-name="Quotations">{{}}<t:note><t:note-body><t:p>{NOTE}</t:p>'
            "</t:note-body></t:note></t:p>",
        ),
        '<s:style s:name="Quotations" s:family="paragraph"/>',
    ),
    "a.rtf": "{\\rtf1 "
    + essay("\\pard {}\\par ", "\\pard\\li720 {}{{\\footnote\\pard " + NOTE + "}}\\par ")
    + "}",
    "a.html": HTML,
    "a.epub": epub(
        {"a": ("o/a", HTML.replace("blockquote", "div"))}, {"s.css": "div {margin: 0 3em}"}
    ),
    "a.md": essay("{}\n\n", "> {}[^1]\n\n") + f"[^1]: {NOTE}\n",
    "a.txt": essay("{}\n\n", textwrap.indent(textwrap.fill(QUOTED), "    ") + "[1]\n\n")
    + f"[1] {NOTE}\n",
    "a.pdf": typeset(),
}


def check(nearkin, files: dict[str, bytes | str], *more: str, code: int = 0) -> dict[str, dict]:
    names = [nearkin.write(name, content) for name, content in files.items()]
    source = nearkin.write("source.txt", SOURCE)
    rows = nearkin.json("check", *names, "--no-peers", "--sources", source, *more, code=code)
    return {row["id"]: row for row in rows}


def test_one_essay_scores_the_same_in_every_format(nearkin):
    expected = len(COPIED.split()) / len(f"{OWN} {QUOTED} {COPIED}".split())
    for name, row in check(nearkin, FORMATS).items():
        assert row["score"] == pytest.approx(expected, abs=0.01), name
        assert [(one["block"], one["cited"]) for one in row["quotations"]] == [(True, True)], name
        assert {"cover", "references"} <= {part["kind"] for part in row["parts"]}, name
        assert row["flags"] == [], name


def test_a_block_without_a_citation_counts(nearkin):
    [row] = check(nearkin, {"a.html": f"<p>{OWN}<blockquote>{QUOTED}</blockquote>"}).values()
    assert row["words"]["counted"] == len(QUOTED.split())


def test_the_references_of_a_source_count_against_nobody(nearkin):
    titles = (
        "I read Why were the lights kept? Evidence from forty northern islands, and then Lamp and "
        "lens statistics: Annual report on oil, wicks and wages."
    )
    assert check(nearkin, {"a.txt": f"{OWN} {titles}"})["a.txt"]["score"] == 0


def test_an_essay_that_is_largely_uncited_quotation_is_flagged(nearkin):
    files = {
        "uncited.txt": f"{OWN} “{QUOTED}”",
        "cited.txt": f"{OWN} “{QUOTED}” (Pretend, 2018, p. 41)",
        "story.txt": f"{COPIED[::-1]} He said, “{OWN[:160]}”",
    }
    flags = {name: [f["kind"] for f in row["flags"]] for name, row in check(nearkin, files).items()}
    assert flags == {"uncited.txt": ["uncited-quotation"], "cited.txt": [], "story.txt": []}


def drawn(page: str) -> bytes:
    """The top of a PDF's page, as a picture."""
    command = ["pdftoppm", "-gray", "-r", "100", "-W", "800", "-H", "500"]
    pixels = subprocess.run(command, input=pdf(page), capture_output=True, check=True).stdout
    return png([pixels[-800 * (500 - y) :][:800] for y in range(500)])


def test_a_picture_of_text_is_unread_and_a_chart_is_only_a_picture(nearkin):
    lines = textwrap.wrap(f"{QUOTED} {COPIED}", 80)
    text = drawn("".join(line(words, 700 - 16 * i) for i, words in enumerate(lines)))
    bars = "".join(f"{150 + 40 * i} 480 25 {20 * i} re f " for i in range(9))
    labels = "".join(line(f"Island {i}", 700 - 16 * i) for i in range(9))
    chart = drawn(line("Lights kept by hand on each of the northern islands", 740) + labels + bars)
    picture = '<w:r><a:blip r:embed="a"/></w:r>'
    files = {
        "text.docx": docx_with(run(OWN) + picture, text),
        "text.html": f"{OWN}<img src='data:image/png;base64,{base64.b64encode(text).decode()}'>",
        "text.rtf": f"{{\\rtf1 {OWN}{{\\pict\\pngblip {text.hex()}}}}}",
        "name.docx": docx_with(run("Ada Example") + picture, chart),
        "chart.docx": docx_with(run(OWN) + picture, chart),
        "photo.pdf": pdf(
            line(OWN[:70]) + line(OWN[70:140], 680) + line(OWN[140:210], 660),
            "300 0 0 200 72 500 cm /I Do",
        ),
    }
    rows = check(nearkin, files, "--no-ocr", code=1)
    assert [name for name in files if rows[name]["status"] == "checked"] == [
        "chart.docx",
        "photo.pdf",
    ]


def test_a_file_without_an_essay_is_not_clean(nearkin):
    prompt = "Discuss why the northern lighthouses were kept by hand for so long. Give two reasons."
    files = {
        "link.txt": "Here is my essay: https://docs.example.org/document/d/1AbC/edit",
        "link.html": "<a href='https://docs.example.org/d/1AbC'>My essay</a>",
        "prompt.txt": f"Ada Example\n{prompt}",
        "cover.txt": "\n".join(COVER),
        "short.txt": f"{prompt}\nOil was cheap, and so were the families who burned it.",
        "essay.txt": f"{OWN} https://example.org/lights",
    }
    rows = check(nearkin, files, "--template", nearkin.write("given.txt", prompt), code=1)
    assert [name for name in files if rows[name]["status"] == "checked"] == [
        "short.txt",
        "essay.txt",
    ]
