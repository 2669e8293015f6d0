"""The text that comes out of each document format."""

import json
import os
import random
import resource
import signal

import pytest
from documents import doc, doc97, docx, docx_with, epub, line, odt, ole, pdf, pptx, run, zipped

WHITE = '<w:color w:val="FFFFFF"/>'
SENTENCE = "This page has one whole sentence of real text."
PICTURE = "600 0 0 780 0 0 cm /I Do"
LOCK = f"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>"
TOPICS = ["Rivers", "Valleys", "Forests"]
CHUNK = '</w:p><w:altChunk r:id="a"/><w:p>'
ARCHIVE = (
    b'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n--b\r\n'
    b"Content-Type: text/html; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n"
    b"\r\n<p class=3Da>caf=C3=A9 cr=\r\neam</p>\r\n--b--\r\n"
)
OUTLINE = '<x:textOutline><x:solidFill><x:srgbClr x:val="%s"/></x:solidFill></x:textOutline>'

READ = {
    "word97.doc": (
        doc97("One\vtwo\2 \x13 LINK \x14three\x15.\r", "\2\tnote\r"),
        "One\ntwo three.\n\nnote\n",
    ),
    "white.doc": (doc97("onextwo\r", white=range(3, 4)), "one two\n"),
    "talk.pptx": (
        pptx(
            "<a:p><a:r><a:t>first</a:t></a:r></a:p>",
            '<p:sp><p:nvSpPr><p:nvPr><p:ph type="sldNum"/></p:nvPr></p:nvSpPr><a:t>2</a:t></p:sp>'
            "<a:p><a:r><a:t>second</a:t></a:r></a:p>",
        ),
        "first\n\nsecond\n",
    ),
    "talk.odp": (
        odt("<d:page><d:text-box><t:p>slide</t:p></d:text-box></d:page>", kind="presentation"),
        "slide\n",
    ),
    "chart.odp": (
        odt(
            "<d:page><d:text-box><t:p>title</t:p></d:text-box><x:table><t:p>cell</t:p></x:table>"
            "<d:object><o:document><o:meta>generator</o:meta></o:document></d:object></d:page>",
            kind="presentation",
        ),
        "title\n\ncell\n",
    ),
    "2003.doc": (
        f"<w:wordDocument a=''><w:fonts>x</w:fonts><w:body><w:p>{run('é')}</w:p></w:body>"
        "</w:wordDocument>".encode(),
        "é\n",
    ),
    "flat.xml": (
        "<?xml version='1.0'?><pkg:package a=''><pkg:part pkg:name='/word/document.xml'>"
        f"<pkg:xmlData><w:x><w:body>{run('flat')}</w:body></w:x></pkg:xmlData></pkg:part>"
        "</pkg:package>".encode(),
        "flat\n",
    ),
    "flat.fodt": (
        b"<office:document a=''><o:body><o:text>flat</o:text></o:body></office:document>",
        "flat\n",
    ),
    "data.xml": (b"<?xml version='1.0'?><a b='1'/>", "<?xml version='1.0'?><a b='1'/>"),
    "fragment.doc": (b"<!-- saved --><div class=a>text</div>", "text\n"),
    "archive.doc": (ARCHIVE, "café cream\n"),
    "chunk.docx": (docx_with(run("a") + CHUNK + run("b"), ARCHIVE), "a\n\ncafé cream\n\nb\n"),
    "inner.docx": (docx_with(CHUNK, docx(run("inner"))), "inner\n"),
    "capital.docx": (
        docx(f'<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("W")}</w:p><w:p>{run("ord")}'),
        "Word\n",
    ),
    "unseen.docx": (
        docx(
            run("seen ")
            + run("a", "<x:textFill><x:noFill/></x:textFill>")
            + run("b", '<w:color w:val="000000" w:themeColor="background1"/>')
            + run("c", '<w:w w:val="1"/>')
        ),
        "seen\n",
    ),
    "pair.rtf": (rb"{\rtf1\uc0\u55357 \uc0\u56832 {\u55357}{\u56832}}", "😀😀\n"),
    "moved.rtf": (rb"{\rtf1 a\column {\mvf old}{\mvt new} {\*\cs7 styled}}", "a\nnew styled\n"),
    "late.html": (f"<script>{' ' * 9000}</script><meta charset=koi8-r>да".encode("koi8-r"), "да\n"),
    "closed.epub": (epub({"a": ("o/a", "<p>a<span hidden=''/> b</p>")}), "a b\n"),
    "split.docx": (docx(run("wo") + run("rd")), "word\n"),
    "tracked.docx": (docx(f"<w:del>{run('old')}</w:del><w:ins>{run('new')}</w:ins>"), "new\n"),
    "box.docx": (
        docx(
            f"<m:AlternateContent><m:Choice>{run('once')}</m:Choice>"
            f"<m:Fallback>{run('once')}</m:Fallback></m:AlternateContent>"
        ),
        "once\n",
    ),
    "field.docx": (docx("<w:r><w:instrText>ADDIN</w:instrText></w:r>" + run("Lee")), "Lee\n"),
    "white.docx": (docx(run("one") + run("x", WHITE) + run("two")), "one two\n"),
    "shaded.docx": (docx(run("seen", WHITE + '<w:shd w:fill="000080"/>')), "seen\n"),
    "smartart.docx": (
        docx_with(
            run("before") + 2 * '<w:r><d:relIds r:dm="a"/></w:r>',
            "<d:x><d:ptLst><d:pt><d:t><a:p><a:r><a:t>shape</a:t></a:r></a:p></d:t></d:pt>"
            "</d:ptLst></d:x>",
        ),
        "before\n\nshape\n",
    ),
    "theme.docx": (
        docx(run("seen", WHITE + '<w:shd w:fill="auto" w:themeFill="accent1"/>')),
        "seen\n",
    ),
    "wordart.docx": (
        docx(run("seen", WHITE + OUTLINE % "000080") + run("x", WHITE + OUTLINE % "FFFFFF")),
        "seen\n",
    ),
    "dark-mode.rtf": (
        rb"{\rtf1{\colortbl;\red255\green255\blue255;\red255\green255\blue255;}"
        rb"{\*\expandedcolortbl;;\csgray\c100000\cname textColor;}\cf2 seen\cf1 x}",
        "seen\n",
    ),
    "style.docx": (
        docx(
            run("seen") + run("unseen", '<w:rStyle w:val="b"/>'),
            styles='<w:style w:styleId="a"><w:rPr><w:vanish/></w:rPr></w:style>'
            '<w:style w:styleId="b"><w:basedOn w:val="a"/></w:style>',
        ),
        "seen\n",
    ),
    "notes.docx": (docx(run("body"), footnotes=f"<w:p>{run('note')}</w:p>"), "body\n\nnote\n"),
    "word.txt": (docx(run("misnamed")), "misnamed\n"),
    "spaces.odt": (odt("<t:p>a<t:s/>b<t:tab/>c<t:line-break/>d</t:p>"), "a b c\nd\n"),
    "notes.odt": (
        odt("<t:p>be<t:note><t:note-body><t:p>note</t:p></t:note-body></t:note>fore</t:p>"),
        "before\n\nnote\n",
    ),
    "white.odt": (
        odt(
            '<t:p>one<t:span t:style-name="w">x</t:span>two</t:p>',
            '<s:style s:name="w"><s:text-properties f:color="#ffffff"/></s:style>',
        ),
        "one two\n",
    ),
    "unicode.rtf": (rb"{\rtf1\ansicpg1251 \'e4\u1072?\u-10179?\u-8704?\par b}", "да😀\n\nb\n"),
    "white.rtf": (rb"{\rtf1{\colortbl;\red255\green255\blue255;}one{\cf1 x}two}", "one two\n"),
    "rich.doc": (rb"{\rtf1{\*\generator x}be{\footnote note}fore}", "before\n\nnote\n"),
    "web.doc": (b"<html><p>a &amp; b", "a & b\n"),
    "page.html": (b"<title>t</title><script>s</script><p>a\n b<p>c<b>d</b>", "a b\n\ncd\n"),
    "white.html": (b"<style>.w{color:#fff}</style>one<span class=w>x</span>two", "one two\n"),
    "dark.html": (b"<p style='background:navy;color:white'>seen", "seen\n"),
    "charset.html": ("<meta charset=koi8-r>да".encode("koi8-r"), "да\n"),
    "notes.md": (b"# Title\n\nA [link](target) *here*\n", "Title\n\nA link here\n"),
    "book.epub": (
        epub(
            {
                "../b.xhtml": ("b.xhtml", "<p>first</p>"),
                "a%20a.xhtml": (
                    "o/a a.xhtml",
                    "<html><head><title/></head><body>second</body></html>",
                ),
            }
        ),
        "first\n\nsecond\n",
    ),
    "anchor.docx": (
        docx(
            run("be")
            + f"<w:r><w:txbxContent><w:p>{run('box')}</w:p></w:txbxContent></w:r>"
            + run("fore")
        ),
        "before\n\nbox\n",
    ),
    "emoji.docx": (
        docx(
            f"<m:AlternateContent><m:Choice><x:symEx/></m:Choice><m:Fallback>{run('😀')}</m:Fallback></m:AlternateContent>"
        ),
        "😀\n",
    ),
    "joined.docx": (
        docx(f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('wo')}</w:p><w:p>{run('rd')}"),
        "word\n",
    ),
    "quotes.docx": (
        docx(run("He ") + run("“", WHITE) + run("wrote it") + run("”", WHITE) + run(".")),
        "He wrote it.\n",
    ),
    "tiny.docx": (docx(run("wo") + run("x", '<w:sz w:val="2"/>') + run("rd")), "word\n"),
    "cell.docx": (
        docx(
            f'</w:p><w:tbl><w:tr><w:tc><w:tcPr><w:shd w:fill="000080"/></w:tcPr>'
            f"<w:p>{run('seen', WHITE)}</w:p></w:tc></w:tr></w:tbl><w:p>"
        ),
        "seen\n",
    ),
    "cover.docx": (
        docx('<w:r><d:anchor behindDoc="1"/></w:r>' + run("Title", WHITE) + run(" page")),
        "Title page\n",
    ),
    "matching.docx": (
        docx(run("seen") + run(" padding", '<w:color w:val="000080"/><w:shd w:fill="000080"/>')),
        "seen\n",
    ),
    "reordered": (
        zipped(
            {
                "word/media/a.png": "",
                "word/document.xml": f"<w:x><w:body><w:p>{run('late')}</w:p></w:body></w:x>",
            }
        ),
        "late\n",
    ),
    "tracked.odt": (
        odt(
            "<t:tracked-changes><t:p>old</t:p></t:tracked-changes><t:p>n<o:annotation><t:p>why</t:p></o:annotation>ew</t:p>"
        ),
        "new\n",
    ),
    "word6.doc": (doc("A café & more.\rThe end.\r"), "A café & more.\n\nThe end.\n"),
    "tracked.rtf": (
        rb"{\rtf1{\header x}{\deleted old}new{\v unseen}{\field{\*\fldinst X}{\fldrslt er}}}",
        "newer\n",
    ),
    "fonts.rtf": (
        rb"{\rtf1{\fonttbl{\f1\fcharset128 A;}}caf\'e9 {\f1\'93\'fa}{\uc0\u1087 \u1088 }}",
        "café 日пр\n",
    ),
    "shaded.rtf": (
        rb"{\rtf1{\colortbl;\red255\green255\blue255;\red0\green0\blue99;}\cbpat2\cf1 seen}",
        "seen\n",
    ),
    "shape.rtf": (
        rb"{\rtf1 be{\shp{\*\shpinst{\sp x}{\shptxt box}}{\shprslt box}}fore}",
        "before\n\nbox\n",
    ),
    "mac.rtf": (rb"{\rtf1\mac caf\'8e}", "café\n"),
    "linked.html": (
        b"<link rel=stylesheet href=dark.css>all <b style='color:white'>seen",
        "all seen\n",
    ),
    "theme.html": (
        b"<style>#top{background:navy}.a,.b{color:#fff}</style>"
        b"all <p id=top class=b>seen</p><p class=a>unseen",
        "all\n\nseen\n",
    ),
    "printing.html": (
        b"<style>@media print{.a{color:red}.b{display:none}}</style>all <b class=b>seen",
        "all seen\n",
    ),
    "unclosed.html": (b"<p><span>a" * 1500, "\n\n".join("a" * 1500) + "\n"),
    "drawing.html": (b"<svg><title/>" + b"<path d='m'/>" * 2000 + b"<text>a</text></svg>", "a\n"),
    "tangled.html": (b"<table><math><td><mi><select></table>a", "a\n"),
    "foreign.html": (b"<table><SVG><select><foreignObject><select></table>a", "a\n"),
    "wide.html": ("<p>é".encode("utf-16"), "é\n"),
    "plain.txt": (b"\xef\xbb\xbf<html>a\r\n\r\n b\r", "<html>a\r\n\r\n b\r"),
    "compound.pdf": (pdf(line("A well-") + line("known word.", 686)), "A well-known word.\n"),
    "ligature.pdf": (pdf(line(r"A \001ne na\002on."), glyphs="/fi/uni019F"), "A fine nation.\n"),
    "letters.pdf": (pdf("BT /F 12 Tf 72 700 Td (one) Tj 1 g (i) Tj 0 g (two) Tj ET"), "one two\n"),
    "recognised.pdf": (pdf(f"q {PICTURE} Q 3 Tr " + line(SENTENCE * 2)), SENTENCE * 2 + "\n"),
    "logo.pdf": (
        pdf("q 40 0 0 40 72 500 cm /I Do Q " + line("Title."), line(SENTENCE)),
        f"Title.\n\n{SENTENCE}\n",
    ),
    "columns.pdf": (
        pdf(
            "".join(
                f"BT /F 12 Tf {x} {700 - 14 * i} Td ({word} and more words) Tj ET "
                for i in range(6)
                for x, word in [(72, "left"), (330, "right")]
            )
        ),
        " ".join(["left and more words"] * 6 + ["right and more words"] * 6) + "\n",
    ),
    "hyphen.pdf": (pdf(line("A bro-") + line("ken word.", 686)), "A broken word.\n"),
    "white.pdf": (pdf(line(SENTENCE) + line("padding", 600, 1)), SENTENCE + "\n"),
    "shaded.pdf": (pdf("0 g 60 680 400 50 re f " + line(SENTENCE, grey=1)), SENTENCE + "\n"),
}

REFUSED = {
    "scan.pdf": (pdf(PICTURE, PICTURE), "no text found on 2 pages"),
    "broken.pdf": (b"%PDF-1.4\nnothing more", "damaged"),
    "cut.docx": (docx(run("text"))[:60], "cut.docx"),
    "blank.docx": (docx(""), "no text"),
    "deep.docx": (docx("<a>" * 2000 + "</a>" * 2000), "nested"),
    "deep.html": (b"<div>" * 2000, "nested"),
    "deep.rtf": (b"{\\rtf1" + b"{" * 2000, "nested"),
    "essay.pages": (zipped({"Index/Document.iwa": ""}), "Apple Pages"),
    "essay.gdoc": (b'{"url": ""}', "only a link"),
    "essay.wpd": (b"\xffWPC" + bytes(100), "WordPerfect"),
    "empty.pdf": (pdf(""), "blank"),
    "noise.bin": (random.Random(1).randbytes(4000), "not text"),
    "photo.jpg": (b"\xff\xd8\xff" + random.Random(1).randbytes(4000), "an image"),
    "marks.xlsx": (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "spreadsheet"),
    "marks.xls": (ole("Workbook"), "spreadsheet"),
    "class.docx": (zipped({"a.txt": "text"}), ".zip"),
    "locked.docx": (ole("EncryptedPackage"), "password"),
    "locked.doc": (doc("text", flags=0x100), "password"),
    "locked.odt": (
        odt("", more={"META-INF/manifest.xml": "<m><m:encryption-data/></m>"}),
        "password",
    ),
    "locked.pdf": (pdf(line(SENTENCE), trailer=LOCK), "password"),
    "fonts.pdf": (pdf(line(r"\001 \002 " * 20), glyphs="/uniE001/uniE002"), "fonts"),
    "script.html": (b"<script>app()</script>", "no text"),
}

# Made when they are needed.
PAST_A_LIMIT = {
    "large.html": lambda: b"a " * (9 << 20),
    "attributes.html": lambda: "<p " + " ".join(f"a{i}" for i in range(300_000)) + ">a",
    "disguised.html": lambda: b"<div><object></div>" * 200_000,
    "reopened.html": lambda: "<p>" + "".join(f"<b id={i}>" for i in range(900)) + "<p>a" * 100_000,
    "buried.html": lambda: b"<span>" * 300_000 + b"<b>" + b"a" * 5_000_000,
    "brackets.md": lambda: b"![[]()" * 100_000,
    "dense.md": lambda: b"*a* " * 4_000_000,
    "expanding.docx": lambda: docx(" " * (40 << 20)),
}


def texts(nearkin, *names, code=0, **options):
    messages = nearkin.error("index", "index", *names, code=code, **options)
    rows = map(json.loads, nearkin.run("export", "index").stdout.splitlines())
    return {row["id"]: row["text"] for row in rows}, messages


def test_each_format_gives_the_text_that_a_reader_sees(nearkin):
    found, _ = texts(nearkin, *(nearkin.write(name, data) for name, (data, _) in READ.items()))
    assert found == {name: text for name, (_, text) in READ.items()}


@pytest.mark.parametrize("name", REFUSED)
def test_an_unreadable_document_is_named_and_the_rest_go_on(nearkin, name):
    content, cause = REFUSED[name]
    inputs = nearkin.write(name, content), nearkin.write("good.txt", "fine")
    found, messages = texts(nearkin, *inputs, code=1)
    assert found == {"good.txt": "fine"}
    assert f"{name}: " in messages and cause in messages


def test_a_document_that_is_cut_off_anywhere_is_not_called_an_archive(nearkin, prose):
    whole = docx(run(prose(300)))
    names = [nearkin.write(f"{n}.docx", whole[: len(whole) * n // 20]) for n in range(1, 18)]
    _, messages = texts(nearkin, *names, nearkin.write("good.txt", "fine"), code=1)
    assert all(f"{name}: it is damaged" in messages for name in names), messages


@pytest.mark.memory
@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_markup_past_a_limit_is_refused_within_a_gibibyte(nearkin, name):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    inputs = nearkin.write(name, PAST_A_LIMIT[name]()), nearkin.write("good.txt", "fine")
    found, messages = texts(nearkin, *inputs, "--threads", 2, code=1, preexec_fn=cap)
    assert found == {"good.txt": "fine"}
    assert f"{name}: " in messages and "limit" in messages


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("scanned.pdf", pdf(line(SENTENCE), PICTURE)),
        ("cut.rtf", rb"{\rtf1 half a sente"),
        ("gap.epub", epub({"a": ("o/a", "first"), "b": None})),
    ],
    ids=["pdf", "rtf", "epub"],
)
def test_a_document_with_an_unreadable_part_is_partial(nearkin, name, content):
    [row] = nearkin.json("check", nearkin.write(name, content), "--no-ocr", code=1)
    assert row["status"] == "partial"


def test_hidden_text_is_shown_to_the_teacher(nearkin):
    names = ["white.docx", "white.odt", "white.rtf", "white.html", "letters.pdf", "shaded.pdf"]
    rows = nearkin.json("check", *(nearkin.write(name, READ[name][0]) for name in names))
    hidden = {row["id"]: [flag["hidden"] for flag in row["flags"]] for row in rows}
    assert [hidden[name] for name in names] == [[["x"]]] * 4 + [[["i"]], []]


def test_text_that_ordinary_files_hide_is_no_disguise(nearkin):
    files = {
        "menu.html": b"<nav><div style='display:none'>Log in</div></nav><p>seen",
        "tabs.html": b"<script></script><p>seen<div hidden>another tab</div>",
        "pasted.docx": docx(run("seen") + run("Top of Form", "<w:vanish/>")),
        "rule.docx": docx(run("seen") + run("____", WHITE)),
        "cover.odt": odt(
            '<t:p t:style-name="w">seen</t:p>',
            '<s:style s:name="w"><s:text-properties f:color="#ffffff"/></s:style>'
            '<s:style s:name="g"><s:graphic-properties s:run-through="background"/></s:style>',
        ),
    }
    rows = nearkin.json("check", *(nearkin.write(*file) for file in files.items()))
    assert {row["id"]: row["flags"] for row in rows} == dict.fromkeys(files, [])


def test_a_missing_converter_is_named(nearkin):
    name = nearkin.write("a.doc", doc("text"))
    _, messages = texts(nearkin, name, code=1, env={**os.environ, "PATH": str(nearkin.folder)})
    assert "Install the package antiword" in messages


def test_a_converter_that_dies_is_noticed_though_the_parent_ignored_children(nearkin):
    script = nearkin.write("bin/antiword", "#!/bin/sh\necho half of the text\nkill -KILL $$\n")
    (nearkin.folder / script).chmod(0o755)
    messages = nearkin.error(
        *("index", "index", nearkin.write("a.doc", doc("text"))),
        code=1,
        env={**os.environ, "PATH": str(nearkin.folder / "bin")},
        preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
    )
    assert "antiword stopped on it" in messages


def test_running_heads_are_left_out(nearkin):
    pages = [
        line(f"Essay, page {number}", 760)
        + "".join(line(f"{topic} {word} {SENTENCE}", 700 - 14 * i) for i, word in enumerate("abcd"))
        for number, topic in enumerate(TOPICS, 1)
    ]
    found, _ = texts(nearkin, nearkin.write("a.pdf", pdf(*pages)))
    assert "Essay" not in found["a.pdf"] and found["a.pdf"].count(SENTENCE) == 12


def with_head(text):
    """Files whose header is `text`, and files that have such a header and do not show it."""
    head, body = f"<w:p>{run(text)}</w:p>", f"{run('Body')}</w:p>"
    word = body + '<w:sectPr><w:headerReference w:type="%s" r:id="a"/>%s</w:sectPr><w:p>'

    def with_master(name, display="true", style=""):
        masters = (
            '<o:x><o:master-styles><s:m s:name="First" s:next-style-name="Later"/>'
            f'<s:m s:name="{name}"><s:footer s:display="{display}"><t:p>{text}</t:p></s:footer>'
            "</s:m></o:master-styles></o:x>"
        )
        styles = '<s:style s:name="p" s:master-page-name="First"/>'
        return odt(f'<t:p t:style-name="{style}">Body</t:p>', styles, more={"styles.xml": masters})

    shown = {
        "a.docx": docx_with(word % ("default", ""), f"<w:hdr>{head}</w:hdr>"),
        "first.docx": docx_with(word % ("first", "<w:titlePg/>"), f"<w:hdr>{head}</w:hdr>"),
        "2003.xml": f"<w:wordDocument a=''><w:body><w:p>{body}<w:sectPr><w:hdr>{head}</w:hdr>"
        f"<w:ftr>{head}</w:ftr></w:sectPr></w:body></w:wordDocument>",
        "a.odt": with_master("Standard"),
        "later.odt": with_master("Later", style="p"),
        "a.rtf": rf"{{\rtf1{{\header\pard {text}\par}}Body}}",
        "a.doc": doc97("Body\r", head=text + "\r"),
        "even.doc": doc97("Body\r", head=text + "\r", head_part=6, special_heads=True),
        "first.doc": doc97("Body\r", head=text + "\r", head_part=10, special_heads=True),
    }
    unused = {
        "unused.docx": docx_with(word % ("first", ""), f"<w:hdr>{head}</w:hdr>"),
        "even.docx": docx_with(word % ("even", ""), f"<w:hdr>{head}</w:hdr>"),
        "off.odt": with_master("Standard", display="false"),
        "unused.odt": with_master("Later"),
        "unused.doc": doc97("Body\r", head=text + "\r", head_part=10),
        "not even.doc": doc97("Body\r", head=text + "\r", head_part=6),
        "unused.rtf": rf"{{\rtf1{{\headerf {text}}}Body}}",
    }
    return shown, unused


@pytest.mark.parametrize(("sentences", "kept"), [(2, False), (8, True)])
def test_a_header_is_read_only_if_it_is_long_and_shown(nearkin, sentences, kept):
    head = " ".join([SENTENCE] * sentences)
    shown, unused = with_head(head)
    nearkin.run("index", "index", *(nearkin.write(*file) for file in (shown | unused).items()))
    texts = {row["id"]: row["text"] for row in nearkin.json("export", "index")}
    with_it = f"Body\n\n{head}\n" if kept else "Body\n"
    assert texts == dict.fromkeys(shown, with_it) | dict.fromkeys(unused, "Body\n")
