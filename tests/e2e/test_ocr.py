"""Scans, photographs and pictures of text. The texts are model-written."""

import base64
import csv
import functools
import os
import random
import shutil
import string
import struct
import subprocess
import textwrap
import zlib
from pathlib import Path

import pytest
from documents import doc97, docx_with, line, odt, pdf, png, pptx, run, stream

PICTURES = Path(__file__).resolve().parents[1] / "fixtures" / "pictures"
COPIED = (
    "Automation arrived slowly because shipowners distrusted gas valves, and because the harbour "
    "boards found families cheaper than engineers. The last resident crews were withdrawn only "
    "when helicopters made a monthly visit possible in any season. Keepers trimmed their wicks "
    "every four hours through the night, and polished the lenses at dawn."
)
OWN = (
    "My grandfather rowed supplies out to the rock each spring, and he never once stayed for tea. "
    "I used to think that he disliked the keepers. After a term of reading I believe that he "
    "envied them, and this essay tries to say why. One history deserves to be heard at length."
)
GERMAN = (
    "Die Wärter putzten die Linsen in der Frühe und schrieben das Wetter in ein Buch, das auch "
    "von den Prüfern gelesen wurde. Es ist nicht bekannt, ob sich die Familien auf dem Felsen mit "
    "der Stille abfanden, und eine Antwort ist nicht zu finden."
)
SKEWED, UPSIDE_DOWN = "1 0.026 -0.026 1 18 0 cm ", "-1 0 0 -1 612 1420 cm "
WIDTH, HEIGHT = 1700, 500  # The top of a page, at 200 dots to the inch.


def paragraph(text, top=740):
    return "".join(line(words, top - 16 * i) for i, words in enumerate(textwrap.wrap(text, 75)))


@functools.cache
def pixels(page):
    command = ["pdftoppm", "-gray", "-r", "200", "-H", str(HEIGHT)]
    drawn = subprocess.run(command, input=pdf(page), capture_output=True, check=True).stdout
    return drawn[-WIDTH * HEIGHT :]


def image(grey):
    return png([grey[WIDTH * y : WIDTH * (y + 1)] for y in range(HEIGHT)])


def scan(page):
    """Content that shows the top of `page` as a picture, on a scanner's white."""
    data = zlib.compress(pixels(page) + b"\xff" * WIDTH * (2200 - HEIGHT)).hex()
    form = f"/W {WIDTH}/H 2200/BPC 8/CS/G/F[/AHx/Fl]"
    return f"q 612 0 0 792 0 0 cm BI {form} ID {data}> EI Q "


def unseen(content):
    return f"q 3 Tr {content} Q "


def check(nearkin, files, *options, **more):
    names = [nearkin.write(*file) for file in files.items()]
    source = nearkin.write("source.txt", COPIED)
    rows = nearkin.json("check", *names, "--no-peers", "--sources", source, *options, **more)
    return {row["id"]: row for row in rows}


def kinds(row):
    return [flag["kind"] for flag in row["flags"]]


@pytest.fixture
def calls(nearkin):
    """Options that put a Tesseract which logs its calls on the path, and a count of those."""
    log = nearkin.folder / "calls.log"
    log.touch()
    script = f'#!/bin/sh\necho "$@" >> {log}\nexec {shutil.which("tesseract")} "$@"\n'
    (nearkin.folder / nearkin.write("bin/tesseract", script)).chmod(0o755)
    path = f"{nearkin.folder / 'bin'}:{os.environ['PATH']}"
    return {"env": os.environ | {"PATH": path}}, lambda word="--psm": log.read_text().count(word)


def test_a_copied_essay_is_found_in_a_scan_and_said_to_be_from_ocr(nearkin, browser):
    files = {"scan.pdf": pdf(scan(SKEWED + paragraph(COPIED))), "typed.txt": OWN}
    rows = check(nearkin, files, "--csv", "a.csv", "--report", "a.html")
    row = rows["scan.pdf"]
    assert (row["status"], row["flags"]) == ("checked", [])
    assert row["score"] >= 0.9 and row["ocr_words"] == row["words"]["total"]
    assert (rows["typed.txt"]["ocr"], rows["typed.txt"]["ocr_words"]) == ([], 0)
    with open(nearkin.folder / "a.csv", encoding="utf-8-sig") as table:
        assert {int(cells["ocr_words"]) for cells in csv.DictReader(table)} == {0, row["ocr_words"]}
    browser.open(nearkin.folder / "a.html")
    assert browser.markup().count("Read by OCR") == 1
    browser.click("a", "scan.pdf")
    assert "from OCR" in browser.texts(".tag")


def test_the_word_i_is_no_bar(nearkin):
    name = nearkin.write("a.png", image(pixels(paragraph(OWN))))
    [row] = nearkin.json("compare", name, nearkin.write("b.txt", OWN))
    assert row["jaccard"] == 1


def test_a_picture_of_text_is_read_in_its_place(nearkin):
    body = run(OWN) + '<w:r><a:blip r:embed="a"/></w:r>' + run(" That is all.")
    name = nearkin.write("a.docx", docx_with(body, image(pixels(paragraph(COPIED)))))
    [row] = nearkin.json("compare", name, nearkin.write("b.txt", f"{OWN} {COPIED} That is all."))
    assert row["jaccard"] > 0.9 and row["b_ocr"] == []
    [(begin, end)] = row["a_ocr"]
    assert begin == len(OWN) + 2 and abs(end - begin - len(COPIED)) <= 3


def drawing(kind, body, instance=0, version=0):
    """A record of the drawings in a Word 97 file."""
    return struct.pack("<2HI", instance << 4 | version, kind, len(body)) + body


def cropped_files(picture):
    """Each cuts off the upper 52% of the picture, which is 195 points at 96 pixels to the inch."""
    notes, text, top = run("My notes."), base64.b64encode(picture).decode(), int(0.52 * 65536)
    style = '<s:style s:name="c"><s:graphic-properties f:clip="rect(195pt, 0cm, 0cm, auto)"/>'
    frame = '<t:p>My notes.<d:frame d:style-name="c">%s</d:frame></t:p>'
    linked, style = frame % '<d:image x:href="a.png"/>', style + "</s:style>"
    pict = r"{\pict\pngblip\picwgoal3400\pichgoal1000%s " + picture.hex() + "}"
    shape = r"{\shp{\*\shpinst{\sp{\sn pib}{\sv %s}}{\sp{\sn cropFromTop}{\sv %d}}}}"
    properties = drawing(0xF00B, struct.pack("<HIHI", 0x100, top, 0x4104, 1), 2, 3)
    entry = drawing(0xF007, bytes(28) + struct.pack("<2I", 1546 + 44 + 20, 0), version=2)
    blip = drawing(0xF01E, bytes(17) + picture)
    return {
        "a.docx": docx_with(notes + '<a:blip r:embed="a"/><a:srcRect t="52000" l="-9"/>', picture),
        "vml.docx": docx_with(notes + f'<v:imagedata r:id="a" croptop="{top}f"/>', picture),
        "2003.xml": f"<w:wordDocument a=''><w:body>{notes}<w:binData w:name='a'>{text}</w:binData>"
        "<v:imagedata src='a' croptop='.52'/></w:body></w:wordDocument>",
        "a.pptx": pptx('<a:blip r:embed="a"/><a:srcRect t="52%"/>', part=picture),
        "a.odt": odt(linked, style, more={"a.png": picture}),
        "a.odp": odt(linked, style, "presentation", {"a.png": picture}),
        "flat.odt": odt(frame % f"<d:image><o:binary-data>{text}</o:binary-data></d:image>", style),
        "inline.rtf": r"{\rtf1 My notes." + pict % r"\piccropt520" + "}",
        "shape.rtf": r"{\rtf1 My notes." + shape % (pict % "", top) + "}",
        "a.doc": doc97("My notes.\r", drawings=entry + properties + blip),
    }


def test_what_is_cropped_off_a_picture_is_not_read(nearkin):
    grey = pixels(paragraph(COPIED, 780) + paragraph(OWN, 680))
    files = cropped_files(image(grey.translate(bytes(128) + b"\xff" * 128)))  # A smaller file.
    nearkin.run("index", "index", *(nearkin.write(*file) for file in files.items()), "--ocr")
    texts = {row["id"]: row["text"] for row in nearkin.json("export", "index")}
    found = {
        name: [part in text for part in ("My grandfather", "at length", "Automation", "lenses")]
        for name, text in texts.items()
    }
    assert found == dict.fromkeys(files, [True, True, False, False])


def test_prose_in_a_metafile_is_never_clean_and_labels_are(nearkin):
    def metafile(letters):
        texts = (struct.pack("<II32xII200x", 84, 248, 20 * y, letters) for y in range(1, 6))
        emf = struct.pack("<II32x4s", 1, 44, b" EMF") + b"".join(texts)
        return docx_with(run(OWN) + '<w:r><a:blip r:embed="a"/></w:r>', emf)

    rows = check(nearkin, {"prose.docx": metafile(80), "chart.docx": metafile(12)}, code=1)
    assert (rows["prose.docx"]["status"], rows["chart.docx"]["status"]) == ("partial", "checked")


def test_photographs_are_read_whichever_way_up(nearkin):
    files = {path.name: path.read_bytes() for path in PICTURES.iterdir()}
    files["upside-down.png"] = image(pixels(UPSIDE_DOWN + paragraph(COPIED)))
    rows = check(nearkin, files)
    assert len(rows) == 4
    assert {name for name, row in rows.items() if row["score"] >= 0.9} == set(files)


def test_a_text_layer_is_a_disguise_only_if_the_page_shows_other_text(nearkin):
    page = scan(paragraph(COPIED))
    rubbish = "".join(c if i % 3 else "1~|l"[i % 4] for i, c in enumerate(COPIED))
    files = {
        "false.pdf": pdf(page + unseen(paragraph(OWN))),
        "covered.pdf": pdf(paragraph(OWN) + page.replace("BI", "/I Do BI")),
        "searchable.pdf": pdf(page + unseen(paragraph(COPIED))),
        "misread.pdf": pdf(page + unseen(paragraph(rubbish))),
        "annotated.pdf": pdf(page + unseen(paragraph(COPIED) + paragraph(f"{OWN} {OWN}", 500))),
    }
    rows = check(nearkin, files, code=1)
    assert all(row["score"] >= 0.9 for row in rows.values())
    flagged = {name: kinds(row) for name, row in rows.items() if row["flags"]}
    assert flagged == {"false.pdf": ["false-text-layer"], "covered.pdf": ["false-text-layer"]}
    assert rows["false.pdf"]["flags"][0]["hidden"] == [OWN]
    assert [name for name, row in rows.items() if row["status"] != "checked"] == ["annotated.pdf"]


def test_a_font_with_exchanged_letters_is_read_as_it_looks_and_flagged(nearkin):
    letters = string.ascii_lowercase
    pairs = "".join(f"<{ord(c):02X}><{ord(letters[i - 7]):04X}>" for i, c in enumerate(letters))
    table = f"1 begincodespacerange<00><FF>endcodespacerange 26 beginbfchar{pairs}endbfchar"
    font = "/Subtype/Type1/BaseFont/Helvetica/ToUnicode 5 0 R"
    file = pdf(paragraph(COPIED), font=font, more=[stream(table)])
    [row] = check(nearkin, {"a.pdf": file}).values()
    assert row["score"] >= 0.9 and kinds(row) == ["false-text-layer"]


def test_poor_recognition_is_never_clean(nearkin):
    grey = pixels(paragraph(COPIED))
    # Each row of pixels slips sideways, as in a scanner that shakes.
    shaken = b"".join(
        grey[WIDTH * y + y * 7 % 13 :][:WIDTH].ljust(WIDTH, b"\xff") for y in range(HEIGHT)
    )
    body = run(OWN) + '<w:r><a:blip r:embed="a"/></w:r>'
    [row] = check(nearkin, {"a.docx": docx_with(body, image(shaken))}, code=1).values()
    assert row["status"] == "partial" and "OCR" in row["reason"]


def test_a_blank_scanned_page_is_clean_and_a_scribbled_one_is_not(nearkin):
    chance = random.Random(1)
    curves = "".join(
        f"{x + 9} {y + chance.randint(0, 22)} {x - 4} {y - chance.randint(0, 9)} {x + 8} {y} c "
        if x > 40
        else f"{x} {y} m "
        for y in range(625, 780, 14)
        for x in range(40, 570, 8)
    )
    files = {
        "blank.pdf": pdf(paragraph(OWN), scan("")),
        "scribbled.pdf": pdf(paragraph(OWN), scan(curves + "S")),
    }
    rows = check(nearkin, files, code=1)
    assert [rows[name]["status"] for name in files] == ["checked", "partial"]
    assert "page 2 of 2" in rows["scribbled.pdf"]["reason"]


@pytest.mark.parametrize("options", [["--ocr-language", "eng"], ["--no-ocr"]])
def test_a_cover_picture_is_clean_unless_it_has_writing_on_it(nearkin, options):
    chance = random.Random(1)
    leaves = "".join(
        f"{chance.random():.2f} g {chance.randrange(612)} {chance.randrange(500)} 5 9 re f "
        for _ in range(6000)
    )
    note = "1 g 60 520 500 240 re f " + "".join(
        f"{x} {y + chance.randint(-7, 7)} m {x + 3} {y + chance.randint(-9, 9)} l S "
        for y in (540, 565, 610, 690, 720)
        for x in range(70, 550, 3)
    )

    def cover(content):
        command = ["pdftoppm", "-gray", "-scale-to-x", "425", "-scale-to-y", "550"]
        drawn = subprocess.run(command, input=pdf(content), capture_output=True, check=True).stdout
        form = f"/W 425/H 550/BPC 8/CS/G/F/AHx ID {drawn[-425 * 550 :].hex()}>"
        return pdf(f"612 0 0 792 0 0 cm BI {form} EI", paragraph(OWN))

    files = {"cover.pdf": cover(leaves), "note.pdf": cover(leaves + note)}
    rows = check(nearkin, files, *options, code=1)
    assert [rows[name]["status"] for name in files] == ["checked", "partial"]


@pytest.mark.parametrize(("modes", "status"), [("3", "checked"), ("[36]", "partial")])
def test_a_line_that_tesseract_passes_over_is_read_again_or_told_of(nearkin, modes, status):
    """In these modes of layout, a wrapper drops the words that Tesseract finds in one line."""
    drop = "NR > 1 && $8 > 300 && $8 < 360 && NF == 12 {next} 1"
    script = (
        f'#!/bin/sh\ncase "$*" in *"--psm "{modes}*) drop=\'{drop}\';; *) drop=1;; esac\n'
        f'{shutil.which("tesseract")} "$@" | awk -F"\\t" "$drop"\n'
    )
    (nearkin.folder / nearkin.write("bin/tesseract", script)).chmod(0o755)
    path = f"{nearkin.folder / 'bin'}:{os.environ['PATH']}"
    files = {"a.png": image(pixels(paragraph(COPIED)))}
    more = {"env": os.environ | {"PATH": path}, "code": int(status == "partial")}
    [row] = check(nearkin, files, "--ocr-language", "eng", **more).values()
    assert row["status"] == status
    assert (row["words"]["counted"] == len(COPIED.split())) == (status == "checked")


def test_a_language_that_ocr_was_not_given_is_named(nearkin):
    octal = "".join({"ä": r"\001", "ü": r"\002"}.get(c, c) for c in GERMAN)
    command = ["pdftoppm", "-png", "-r", "150", "-H", "300"]
    page = pdf(paragraph(octal), glyphs="/adieresis/udieresis")
    files = {"a.png": subprocess.run(command, input=page, capture_output=True, check=True).stdout}
    [row] = check(nearkin, files, "--ocr-language", "en", code=1).values()
    assert row["status"] == "partial" and "--ocr-language deu" in row["reason"]
    [row] = check(nearkin, files, "--ocr-language", "nonesuch", code=1).values()
    assert row["status"] == "unread" and '"nonesuch"' in row["reason"]


@pytest.mark.parametrize(
    ("words", "printed", "right"),
    [
        (
            "학교 가 사라 지면 섬의 미래도",
            "학교가 사라지면 섬의 미래도",
            "학교가 사라지면 섬의 미래도",
        ),
        ("كان في المدينة شارع", "كان في المدينةشارع", "كان في المدينة شارع"),
    ],
    ids=["korean", "arabic"],
)
def test_words_are_parted_as_their_script_needs(nearkin, words, printed, right):
    """A stand-in prints what Tesseract does: a table of words, and then its own text."""
    lefts = [100 + 150 * i for i in range(len(words.split()))]
    lefts.sort(reverse=printed != right)
    rows = ["level", "4\t1\t1\t1\t1\t0\t100\t100\t900\t30\t-1\t"]
    for left, word in zip(lefts, words.split(), strict=True):
        rows.append(f"5\t1\t1\t1\t1\t1\t{left}\t100\t170\t30\t95\t{word}")
    nearkin.write("table", "\n".join([*rows, printed, ""]))
    script = '#!/bin/sh\n[ "$1" = --list-langs ] && printf "List\\neng\\n" || cat table\n'
    (nearkin.folder / nearkin.write("bin/tesseract", script)).chmod(0o755)
    path = f"{nearkin.folder / 'bin'}:{os.environ['PATH']}"
    name = nearkin.write("a.png", png([b"\xff" * 600] * 200))
    nearkin.run("index", "index", name, "--ocr", env=os.environ | {"PATH": path})
    assert nearkin.json("export", "index")[0]["text"] == right + "\n"


def table(*lines):
    """What Tesseract prints for lines that are given as (left, top, a word to repeat)."""
    rows = ["level"]
    lines = [(left, top, 9 * word) for left, top, word in lines]
    for left, top, text in lines:
        box = f"{left}\t{top}\t400\t30"
        rows += [f"4\t1\t1\t1\t1\t0\t{box}\t-1\t", f"5\t1\t1\t1\t1\t1\t{box}\t95\t{text}"]
    return "\n".join([*rows, *(text for _, _, text in lines), ""])


@pytest.mark.parametrize(
    ("language", "option", "usual", "with_option", "right"),
    [
        ("kor", "--psm 6", [(0, 0, "학교.")], [(0, 0, "학교."), (0, 50, "마을.")], "학교. 마을."),
        (
            "kor",
            "--psm 6",
            [(0, 0, "학교."), (500, 0, "마을.")],
            [(0, 50 * n, "섞임.") for n in range(3)],
            "학교. 마을.",
        ),
        ("tha", "linesize=2.5", [(0, 0, "นำ")], [(0, 0, "น\u0e49\u0e49า")], "น้ำ"),
    ],
    ids=["lost-line", "columns", "tone-marks"],
)
def test_tesseract_is_run_as_the_script_needs(nearkin, language, option, usual, with_option, right):
    nearkin.write("usual", table(*usual))
    nearkin.write("other", table(*with_option))
    script = (
        f'#!/bin/sh\ncase "$*" in --list-langs) printf "List\\n{language}\\n";;\n'
        f'*"{option}"*) cat other;; *) cat usual;; esac\n'
    )
    (nearkin.folder / nearkin.write("bin/tesseract", script)).chmod(0o755)
    path = f"{nearkin.folder / 'bin'}:{os.environ['PATH']}"
    name = nearkin.write("a.png", png([b"\xff" * 1000] * 200))
    partial = len({left for left, _, _ in usual}) > 1
    nearkin.run("index", "index", name, "--ocr", env=os.environ | {"PATH": path}, code=int(partial))
    assert nearkin.json("export", "index")[0]["text"].split() == [
        9 * word for word in right.split()
    ]


def test_a_letter_drawn_with_straight_lines_counts_as_a_shape(nearkin, calls):
    corners = "".join(f"{n % 2 * 6} {n} l " for n in range(1, 16))
    shapes = "".join(
        f"q 1 0 0 .5 {72 + n % 50 * 8} {500 - n // 50 * 16} cm 0 0 m {corners} f Q "
        for n in range(150)
    )
    options, count = calls
    nearkin.run("check", nearkin.write("a.pdf", pdf(paragraph(OWN) + shapes)), code=1, **options)
    assert count() > 0


def test_a_sign_that_ocr_cannot_name_leaves_the_page_partial(nearkin):
    page = paragraph(COPIED.replace("ti", r"\001"))
    [row] = check(nearkin, {"a.pdf": pdf(page, glyphs="/uniE001")}, code=1).values()
    assert row["status"] == "partial" and "OCR cannot tell" in row["reason"]


def test_without_ocr_a_scan_is_unread_with_the_remedy(nearkin):
    files = {"a.png": image(pixels(paragraph(COPIED))), "b.pdf": pdf(scan(paragraph(COPIED)))}
    for options, more, remedy in [
        (["--no-ocr"], {}, "--ocr"),
        ([], {"env": os.environ | {"PATH": str(nearkin.folder)}}, "tesseract-ocr"),
    ]:
        for row in check(nearkin, files, *options, code=1, **more).values():
            assert row["status"] == "unread" and remedy in row["reason"]
    assert "--ocr" in nearkin.error("index", "index", *files, code=1)


def test_dedup_reads_each_scan_once(nearkin, calls):
    options, readings = calls
    nearkin.write("corpus/a.txt", COPIED)
    nearkin.write("corpus/b.pdf", pdf(scan(paragraph(COPIED))))
    nearkin.write("corpus/c.png", image(pixels(paragraph(OWN))))
    nearkin.run("dedup", "corpus", "--ocr", "-o", "out", "--keep", "first", **options)
    kept = {path.name for path in (nearkin.folder / "out" / "kept").rglob("*.*")}
    assert kept == {"a.txt", "c.png"} and readings() == 2


def test_dedup_keeps_copies_of_a_form_that_were_filled_in_by_hand(nearkin):
    def filled_in(seed):
        chance = random.Random(seed)
        strokes = (f"{x} 640 m {x + chance.randint(-3, 3)} 652 l S " for x in range(300, 330, 5))
        return paragraph(COPIED) + "".join(strokes)

    files = {
        "a.txt": COPIED,
        "blank.png": image(pixels(paragraph(COPIED) + "72 638 m 400 638 l 400 660 l S")),
        "one.png": image(pixels(filled_in(1))),
        "other.pdf": pdf(scan(filled_in(2))),
        "same.png": image(pixels(filled_in(1))),
    }
    for name, content in files.items():
        nearkin.write(f"forms/{name}", content)

    def kept(*inputs):
        nearkin.run("dedup", *inputs, "--ocr", "-o", "out", "--keep", "first", "--overwrite")
        return {path.name for path in (nearkin.folder / "out" / "kept").rglob("*.*")}

    assert kept("forms") == {"a.txt", "one.png", "other.pdf"}
    nearkin.run("index", "index", "forms/a.txt")
    assert kept("forms/one.png", "--index", "index") == {"one.png"}
    assert len(nearkin.json("pairs", "forms/a.txt", "forms/one.png", "--ocr")) == 1


@pytest.mark.parametrize("pages", [1, 12])
def test_without_ocr_a_searchable_scan_goes_only_for_the_same_bytes(nearkin, pages):
    def form(tick):
        page = scan(paragraph(COPIED) + f"{tick} 640 m {tick + 9} 652 l S")
        return pdf(*[page + unseen(paragraph(COPIED))] * pages)

    for name, tick in ("no", 100), ("no again", 100), ("yes", 300):
        nearkin.write(f"forms/{name}.pdf", form(tick))
    nearkin.run("dedup", "forms", "-o", "out", "--keep", "first")
    kept = {path.stem for path in (nearkin.folder / "out" / "kept").rglob("*.*")}
    assert kept == {"no again", "yes"}
    assert {row["effect"] for row in nearkin.json("add-new", "index", "forms")} == {"added"}


def test_a_class_without_scans_starts_no_tesseract(nearkin, calls):
    options, count = calls
    bars = "".join(f"{150 + 40 * i} 630 25 {12 * i} re f " for i in range(9))
    chart = image(pixels(line("Lights kept by hand", 750) + bars))
    files = {
        "a.pdf": pdf(paragraph(OWN) + "300 0 0 200 72 300 cm /I Do"),
        "b.docx": docx_with(run(OWN) + '<w:r><a:blip r:embed="a"/></w:r>', chart),
    }
    assert {row["status"] for row in check(nearkin, files, **options).values()} == {"checked"}
    assert count("\n") == 0


def test_an_image_past_the_limit_is_refused_before_it_is_decoded(nearkin):
    small = png([bytes(100)] * 100)
    huge = small[:16] + (20_000).to_bytes(4, "big") * 2 + small[24:]
    rows = check(nearkin, {"huge.png": huge, "cut.png": small[:60]}, code=1)
    assert "limit of 50 million pixels" in rows["huge.png"]["reason"]
    assert "damaged" in rows["cut.png"]["reason"]
