"""What is read from a PDF's glyphs and their places."""

import json
from pathlib import Path

import pytest
from documents import line, pdf, stream

ROOT = Path(__file__).resolve().parents[2]
TYPESET = sorted((ROOT / "tests/fixtures/typeset").glob("*.pdf"))
PROSE = [
    "The ferry left the north quay at dawn with",
    "nine passengers and a crate of hens, and",
    "nobody on board expected that the fog",
    "would lift before they reached the island.",
]
TEXT = " ".join(PROSE)
FORM = "/Subtype/Form/BBox[0 0 612 792]"


def lines(texts, y=700, **place):
    return "".join(line(text, y - 14 * i, **place) for i, text in enumerate(texts))


def shown(operators):
    return f"BT /F 12 Tf 72 700 Td {operators} ET "


def mapped(*letters):
    """A page with one line of glyphs from left to right, which stand for these letters."""
    codes = [f"{code:04x}" for code in range(1, len(letters) + 1)]
    pairs = (f"<{c}><{t.encode('utf-16-be').hex()}>" for c, t in zip(codes, letters, strict=True))
    return pdf(
        shown(f"<{''.join(codes)}> Tj"),
        font="/Subtype/Type0/Encoding/Identity-H/DescendantFonts[<</DW 600>>]/ToUnicode 5 0 R",
        more=[stream(f"{len(codes)} beginbfchar {' '.join(pairs)} endbfchar")],
    )


def wrapped(*texts):
    """A page with these lines of any script, in which every glyph is as wide."""
    pairs = [f"<{ord(c):04x}><{ord(c):04x}>" for c in sorted(set("".join(texts)))]
    return pdf(
        shown("".join(f"<{text.encode('utf-16-be').hex()}> Tj 0 -14 Td " for text in texts)),
        font="/Subtype/Type0/Encoding/Identity-H/DescendantFonts[<</DW 600>>]/ToUnicode 5 0 R",
        more=[stream(f"{len(pairs)} beginbfchar {' '.join(pairs)} endbfchar")],
    )


def japanese(encoding, text):
    collection = "/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)>>"
    return pdf(
        shown(f"<{text.encode('shift-jis').hex()}> Tj"),
        font=f"/Subtype/Type0/Encoding/{encoding}/DescendantFonts[<<{collection}>>]",
    )


def type3(names, letters, codes):
    """A page with these codes in a Type 3 font, whose map gives `letters` for its `names`."""
    pairs = (f"<{code:02x}><{ord(letter):04x}>" for code, letter in letters.items())
    differences = " ".join(f"{code}/{name}" for code, name in names.items())
    return pdf(
        shown(f"<{bytes(codes).hex()}> Tj"),
        font=f"/Subtype/Type3/FontMatrix[1 0 0 1 0 0]/FirstChar 0/Widths[{'.5 ' * 128}]"
        f"/CharProcs<<>>/Encoding<</Differences[{differences}]>>/ToUnicode 5 0 R",
        more=[stream(f"{len(letters)} beginbfchar {' '.join(pairs)} endbfchar")],
    )


# Chromium's codes are the numbers of the glyphs, in most fonts 29 below those of ASCII.
GLYPHS = {ord(letter) - 29: letter for letter in "ferry"}
BODY = lines(PROSE)
TITLE = line("Fog at sea", 730, grey=1)
TITLED = f"Fog at sea {TEXT}"
CLEAR = "/ExtGState<</Clear<</ca 0>>/Mask<</SMask<<>>>>>>"
REVISED = "1 0 0 RG " + shown("(It was a ) Tj %s rg (dull ) Tj 0 g (day at sea.) Tj")
WORD_COMMENT = ["Commented [AE1]: Cite", "a source for this"]
SIGNED_COMMENT = ["Cite a source for this", "Ann Example", "04/01/2027 18:29"]
WHOLE_WORDS = [
    "마을 사람들은 학교를",
    "지키기 위해 비어 있는",
    "집들을 고쳐서 가족에게",
    "빌려주었고 오래된 기계",
    "소리가 들리는 골목에는",
    "아이들의 웃음과 노래를",
    "듣고 찾아온 손님들을",
    "맞이하는 가게가 있다.",
]
READ = {
    "letter spacing": (pdf("3 Tc " + BODY), TEXT),
    "tight letters": (pdf("-0.6 Tc " + BODY), TEXT),
    "gaps for spaces": (pdf(shown("[(A)-250(k)20(er)-40(ned)-250(word)] TJ")), "A kerned word"),
    "one spaced word": (
        pdf(shown("(This is a ) Tj 3 Tc (stressed) Tj 0 Tc ( word in a line.) Tj")),
        "This is a stressed word in a line.",
    ),
    "drawn twice for bold": (pdf(BODY + lines(PROSE, x=72.3)), TEXT),
    "drawn from the bottom up": (
        pdf("".join(line(PROSE[i], 700 - 14 * i) for i in reversed(range(4)))),
        TEXT,
    ),
    "right column drawn first": (
        pdf(lines(["then more of it on the right"] * 4, x=330) + BODY),
        TEXT + " then more of it on the right" * 4,
    ),
    "a table keeps its rows": (
        pdf(
            "".join(
                line(f"Port {n}", 700 - 14 * n) + line("Open", 700 - 14 * n, x=300)
                for n in range(4)
            )
        ),
        "Port 0 Open Port 1 Open Port 2 Open Port 3 Open",
    ),
    "line numbers": (pdf(lines("1234", x=50) + BODY), TEXT),
    "years are no line numbers": (
        pdf(lines(["1815", "1848", "1871", "1914"], x=30) + BODY),
        f"1815 1848 1871 1914 {TEXT}",
    ),
    "note mark": (pdf(shown("(It was sold) Tj /F 8 Tf 4 Ts (12) Tj")), "It was sold"),
    "exponent": (pdf(shown("(It has 5 km) Tj /F 8 Tf 4 Ts (2) Tj")), "It has 5 km2"),
    "drop cap": (pdf(line("T", 672, size=48, x=42) + lines([PROSE[0][1:], *PROSE[1:]])), TEXT),
    "watermark": (
        pdf("q .7 .7 -.7 .7 150 500 cm " + line("DRAFT", 0, 0.8, 0, 72) + "Q " + BODY),
        TEXT,
    ),
    "watermark all over": (
        pdf(
            "q .7 .7 -.7 .7 300 0 cm "
            + lines(["Property of the school"] * 20, 400, grey=0.8)
            + "Q "
            + BODY
        ),
        TEXT,
    ),
    "grey slanted paragraph": (
        pdf(
            BODY
            + ".99 .14 -.14 .99 80 0 cm "
            + lines([*PROSE, "Just six gulls kept watch by moonlight."], 400, grey=0.6)
        ),
        f"{TEXT} {TEXT} Just six gulls kept watch by moonlight.",
    ),
    "turned page": (pdf("0 1 -1 0 750 0 cm " + BODY, page="/Rotate 90"), TEXT),
    "sideways text": (pdf("0 1 -1 0 750 0 cm " + BODY), TEXT),
    "accent over its letter": (
        pdf(
            shown(r"[(na)(\001)305(\002ve caf)110(\003)444(e)] TJ"),
            glyphs="/dieresis/dotlessi/acute",
        ),
        "naïve café",
    ),
    "stroke through its letter": (
        pdf(shown(r"[(Micha\001)556(l)] TJ"), glyphs="/suppress"),
        "Michał",
    ),
    "page numbers in double spacing": (
        pdf(
            *(
                "".join(line(t, 200 - 28 * i) for i, t in enumerate([*half, n]))
                for n, half in (("1", PROSE[:2]), ("2", PROSE[2:]))
            )
        ),
        TEXT,
    ),
    "real hyphen": (pdf(lines(["It was a long-", "term plan."])), "It was a long-term plan."),
    "hyphen as elsewhere": (
        pdf(lines(["One sea-wall met a sea-", "wall and a break-", "water, a breakwater."])),
        "One sea-wall met a sea-wall and a breakwater, a breakwater.",
    ),
    "hanging hyphen": (pdf(lines(["Both pre-", "and post-war."])), "Both pre- and post-war."),
    "radicals": (mapped(*"⻄⽅の⻘"), "西方の青"),
    "right to left": (mapped(*"2024 םלוע םולש"), "שלום עולם 2024"),
    "lam-alef": (mapped("\ufee1", "\ufefc", "\ufeb3"), "سلام"),
    "vowel before its consonant": (mapped(*"िकताब"), "किताब"),
    "stock encoding": (japanese("90ms-RKSJ-H", "港の朝"), "港の朝"),
    "vertical": (japanese("90ms-RKSJ-V", "港の朝"), "港の朝"),
    "escapes": (pdf(shown(r"(a\(b\) \143) Tj <2064> Tj % (no) Tj" + "\n")), "a(b) c d"),
    "inline picture": (pdf("BI /W 1 /H 1 /BPC 8 /CS /G ID ( EI " + BODY), TEXT),
    "form that calls itself": (pdf("/X5 Do", more=[stream(BODY + "/X5 Do", FORM)]), TEXT),
    "typed comment": (
        pdf(
            "",
            more=[stream(BODY, FORM + "/Resources<</Font<</F 3 0 R>>>>")],
            page="/Annots[<</Subtype/FreeText/Rect[0 0 612 792]/AP<</N 5 0 R>>>>]",
        ),
        TEXT,
    ),
    "plain letters spelled as others": (
        pdf(f"/Span<</ActualText(other words)>>BDC {BODY} EMC"),
        TEXT,
    ),
    "labels of a reduced chart": (pdf(BODY + ".22 0 0 .22 90 90 cm " + line("Tons")), TEXT),
    "beyond the page": (pdf(BODY + line("left over", x=700)), TEXT),
    "under a box": (pdf(line("covered", 500) + "1 g 60 490 200 30 re f " + BODY), TEXT),
    "layer that is off": (
        pdf(
            f"/OC /L BDC {line('answers', 500)} EMC {BODY}",
            more=["<</Type/OCG>>"],
            resources="/Properties<</L 5 0 R>>",
            catalog="/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>",
        ),
        TEXT,
    ),
    "numbered glyphs with a map": (
        type3({code: f"g{code:X}" for code in GLYPHS}, GLYPHS, [ord(c) - 29 for c in "ferry"]),
        "ferry",
    ),
    "white on strips": (
        pdf(
            "".join(f"0 0 .{n + 50} rg 60 {720 + n} 200 1 re f " for n in range(30)) + TITLE + BODY
        ),
        TITLED,
    ),
    "white on a thick line": (pdf("30 w 60 735 m 260 735 l S " + TITLE + BODY), TITLED),
    "clear over a masked gradient": (
        pdf(
            f"q /Mask gs 60 720 200 30 re W n /S sh Q q /Clear gs {TITLE} Q {BODY}", resources=CLEAR
        ),
        TITLED,
    ),
    "clear over letters as shapes, but for one": (
        pdf(f"72 730 m 72 745 119 745 119 730 c f q /Clear gs {TITLE} Q {BODY}", resources=CLEAR),
        TITLED,
    ),
    "a library's credit": (pdf(BODY + line("Powered by TCPDF (www.tcpdf.org)", 5, size=1)), TEXT),
    "a tracked deletion": (
        pdf(REVISED % "1 0 0" + "116 703 m 138 703 l S"),
        "It was a day at sea.",
    ),
    "one struck by a box": (
        pdf(REVISED % "0 0 1" + "0 0 1 rg 116 703 22 0.6 re f"),
        "It was a day at sea.",
    ),
    "ruled paper in the colour of the ink": (
        pdf("1 0 0 RG 116 703 m 138 703 l S " + REVISED % "1 0 0"),
        "It was a dull day at sea.",
    ),
    "a tracked insertion": (
        pdf(REVISED % "1 0 0" + "116 698 m 138 698 l S"),
        "It was a dull day at sea.",
    ),
    "a writer's own striking out": (
        pdf(REVISED % "0 0 0" + "0 G 116 703 m 138 703 l S"),
        "It was a dull day at sea.",
    ),
    "a comment from Word": (pdf(BODY + lines(WORD_COMMENT, x=450, size=7)), TEXT),
    "a comment from LibreOffice": (pdf(BODY + lines(SIGNED_COMMENT, x=450, size=7)), TEXT),
    "a side note": (
        pdf(BODY + lines(["As in [12]: hens"], x=450, size=7)),
        f"{TEXT} As in [12]: hens",
    ),
    "a Korean ending cut in two": (
        wrapped("섬의 학교는 마을 사람에", "게도 소중한 곳이다."),
        "섬의 학교는 마을 사람에게도 소중한 곳이다.",
    ),
    "Korean beside Latin letters": (
        wrapped("학교에서는 Linux", "를 쓰고 그 위에 Web", "서버를 하나 더 두었다", "(작은 것)."),
        "학교에서는 Linux를 쓰고 그 위에 Web 서버를 하나 더 두었다(작은 것).",
    ),
    "Korean lines that all end between words": (wrapped(*WHOLE_WORDS), " ".join(WHOLE_WORDS)),
    "a Thai tone mark spelled with its vowel": (
        wrapped("นาก").replace(
            b"<0e190e320e01> Tj",
            b"<0e19> Tj /Span<</ActualText<FEFF0E490E33>>>BDC <0e32> Tj EMC <0e010e010e01> Tj",
        ),
        "น้ำกกก",
    ),
    "one typed hyphen that is drawn apart": (
        pdf(
            lines(PROSE * 3)
            + "BT /F 12 Tf 72 532 Td (and an ever) Tj (-) Tj 0 -14 Td (larger sea) Tj ET"
        ),
        f"{TEXT} {TEXT} {TEXT} and an ever-larger sea",
    ),
    "the number of a page's only line": (
        pdf(lines("1234", x=40) + BODY, line("5", x=40) + line("It lifted.")),
        f"{TEXT} It lifted.",
    ),
    "a note's mark on a line of its own": (pdf(BODY + line("1", 648, size=7)), TEXT),
    "a huge quotation mark": (pdf(line('"', 680, x=-30, size=250) + BODY), f'" {TEXT}'),
    "a Thai space at the end of a line": (
        wrapped(*["ตลาดคลอง"] * 4, "นายสาวนายน", "รถไฟ"),
        "ตลาดคลอง" * 4 + "นายสาวนายน รถไฟ",
    ),
    "wrong offsets": (pdf(BODY).replace(b"1 0 obj", b"% moved\n1 0 obj"), TEXT),
}


def words_read(nearkin, *paths):
    nearkin.run("index", "index", *paths)
    rows = map(json.loads, nearkin.run("export", "index").stdout.splitlines())
    return {Path(row["id"]).stem: " ".join(row["text"].split()) for row in rows}


@pytest.fixture
def made(nearkin):
    return [nearkin.write(f"{name}.pdf", content) for name, (content, _) in READ.items()]


def test_glyphs_are_read_as_the_eye_reads_them(nearkin, made):
    assert words_read(nearkin, *made) == {name: text for name, (_, text) in READ.items()}


def source_of(path):
    text, layout, _ = path.stem.split(".")
    blocks = (ROOT / f"bench/round_trips/texts/{text}.txt").read_text("utf8").strip().split("\n\n")
    notes = [block[2:] for block in blocks if block.startswith("* ") and layout == "footnotes"]
    return " ".join([block for block in blocks if not block.startswith("* ")] + notes)


def test_a_typeset_text_comes_back_word_for_word(nearkin):
    assert TYPESET
    for path in TYPESET:
        [row] = nearkin.json("compare", path, nearkin.write("source.txt", source_of(path)))
        assert row["jaccard"] == 1, path.name


def test_no_layout_is_taken_for_a_disguise(nearkin, made):
    rows = nearkin.json("check", *made, *TYPESET, code=1)  # Some hold only common wording.
    assert len(rows) == len(made) + len(TYPESET)
    assert {row["id"]: row["flags"] for row in rows if row["flags"]} == {}


@pytest.mark.parametrize("hiding", ["1 g", "3 Tr", "/Clear gs", "/F 1 Tf", "5 Tz", "0 0 0 0 k"])
def test_text_that_cannot_be_seen_is_left_out_and_flagged(nearkin, hiding):
    content = BODY + f"BT /F 12 Tf 72 500 Td {hiding} (padding) Tj ET"
    name = nearkin.write("a.pdf", pdf(content, resources="/ExtGState<</Clear<</ca 0>>>>"))
    assert words_read(nearkin, name) == {"a": TEXT}
    [row] = nearkin.json("check", name)
    assert [flag["hidden"] for flag in row["flags"]] == [["padding"]]


@pytest.mark.parametrize(
    "drawing",
    [
        "9 w 20 20 572 752 re S",
        "60 503 200 1 re f",
        "60 400 200 1 re f 60 400 1 200 re f 60 600 200 1 re f",
    ],
    ids=["border", "rule", "cell"],
)
def test_lines_around_white_text_do_not_excuse_it(nearkin, drawing):
    name = nearkin.write("a.pdf", pdf(f"{drawing} {BODY}{line('padding', 500, grey=1)}"))
    [row] = nearkin.json("check", name)
    assert [flag["hidden"] for flag in row["flags"]] == [["padding"]]


@pytest.mark.parametrize(("width", "status"), [(9, "partial"), (60, "checked")])
def test_korean_lines_so_short_that_their_spaces_are_guesses_make_it_partial(
    nearkin, width, status
):
    text = source_of(Path("ko.plain.any.pdf"))[:430]
    cut = [text[at : at + width].strip() for at in range(0, len(text), width)]
    name = nearkin.write("a.pdf", wrapped(*cut))
    [row] = nearkin.json("check", name, "--no-ocr", code=int(status == "partial"))
    assert row["status"] == status


def test_a_page_that_is_lost_makes_the_file_partial(nearkin):
    whole = pdf(BODY, line("The second page."))
    name = nearkin.write("a.pdf", whole.replace(b"/Contents 8 0 R", b"/Contents 2 0 R"))
    assert "damaged on 1 of its 2 pages, first on page 2" in nearkin.error(
        "index", "i", name, code=1
    )
    assert nearkin.json("export", "i")[0]["text"] == TEXT + "\n"


UNKNOWN_LETTERS = {
    "renumbered": pdf(
        shown("<0001020301> Tj"),
        font="/Subtype/Type3/FontMatrix[1 0 0 1 0 0]/FirstChar 0/Widths[.5 .6 .4 .5]/CharProcs<<>>"
        "/Encoding<</Differences[0/g0/g1/g2/g3]>>",
    ),
    "taken-for-dingbats": type3(
        {1: "a1", 2: "a2", 3: "a3"}, {1: "✁", 2: "✂", 3: "✄"}, [1, 2, 3, 1]
    ),
    "broken-syllables": mapped(*"तक ाती या&ी ाकर"),
}


@pytest.mark.parametrize("name", UNKNOWN_LETTERS)
def test_letters_that_cannot_be_known_are_never_passed_over(nearkin, name):
    path = nearkin.write("a.pdf", UNKNOWN_LETTERS[name])
    assert "do not say which letters" in nearkin.error("index", "index", path, code=1)
