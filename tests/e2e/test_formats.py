"""The text that comes out of each document format."""

import io
import json
import random
import zipfile

import pytest


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def docx(paragraph, **parts):
    parts["document"] = f"<w:body><w:p>{paragraph}</w:p></w:body>"
    return zipped({f"word/{k}.xml": f'<w:x xmlns:w="w">{xml}</w:x>' for k, xml in parts.items()})


def odt(body, styles=""):
    return zipped(
        {"mimetype": "", "content.xml": f"<o:doc>{styles}<o:text>{body}</o:text></o:doc>"}
    )


def pdf(*pages):
    """Each page is a content stream, which may use the font /F and the picture /I."""
    kids = " ".join(f"{5 + 2 * i} 0 R" for i in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        "<</Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8/Length 1>>"
        "stream\nx\nendstream",
    ]
    for page in pages:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F 3 0 R>>/XObject<</I 4 0 R>>>>>>"
        )
        objects.append(f"<</Length {len(page)}>>stream\n{page}\nendstream")
    out, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(out):010} 00000 n \n"
        out += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(out)}\n%%EOF\n"
    return f"{out}xref\n0 {size}\n{table}{trailer}".encode()


def line(text, y=700, grey=0):
    return f"BT {grey} g /F 12 Tf 72 {y} Td ({text}) Tj ET "


WHITE = '<w:color w:val="FFFFFF"/>'
SENTENCE = "This page has one whole sentence of real text."
PICTURE = "600 0 0 780 0 0 cm /I Do"
TOPICS = ["Rivers", "Valleys", "Forests"]

READ = {
    "split.docx": (docx(run("wo") + run("rd")), "word\n"),
    "tracked.docx": (docx(f"<w:del>{run('old')}</w:del><w:ins>{run('new')}</w:ins>"), "new\n"),
    "box.docx": (
        docx(f"<m:Choice>{run('once')}</m:Choice><m:Fallback>{run('once')}</m:Fallback>"),
        "once\n",
    ),
    "field.docx": (docx("<w:r><w:instrText>ADDIN</w:instrText></w:r>" + run("Lee")), "Lee\n"),
    "white.docx": (docx(run("one") + run("x", WHITE) + run("two")), "one two\n"),
    "shaded.docx": (docx(run("seen", WHITE + '<w:shd w:fill="000080"/>')), "seen\n"),
    "style.docx": (
        docx(
            run("seen") + run("unseen", '<w:rStyle w:val="b"/>'),
            styles='<w:style w:styleId="a"><w:rPr><w:vanish/></w:rPr></w:style>'
            '<w:style w:styleId="b"><w:basedOn w:val="a"/></w:style>',
        ),
        "seen\n",
    ),
    "notes.docx": (docx(run("body"), footnotes=f"<w:p>{run('note')}</w:p>"), "body\nnote\n"),
    "word.txt": (docx(run("misnamed")), "misnamed\n"),
    "spaces.odt": (odt("<t:p>a<t:s/>b<t:tab/>c<t:line-break/>d</t:p>"), "a b\tc\nd\n"),
    "notes.odt": (
        odt("<t:p>be<t:note><t:note-body><t:p>note</t:p></t:note-body></t:note>fore</t:p>"),
        "before\nnote\n",
    ),
    "white.odt": (
        odt(
            '<t:p>one<t:span t:style-name="w">x</t:span>two</t:p>',
            '<s:style s:name="w"><s:text-properties f:color="#ffffff"/></s:style>',
        ),
        "one two\n",
    ),
    "unicode.rtf": (rb"{\rtf1\ansicpg1251 \'e4\u1072?\u-10179?\u-8704?\par b}", "да😀\nb\n"),
    "white.rtf": (rb"{\rtf1{\colortbl;\red255\green255\blue255;}one{\cf1 x}two}", "one two\n"),
    "rich.doc": (rb"{\rtf1{\*\generator x}be{\footnote note}fore}", "before\nnote\n"),
    "web.doc": (b"<html><p>a &amp; b", "a & b\n"),
    "page.html": (b"<title>t</title><script>s</script><p>a\n b<p>c<b>d</b>", "a b\ncd\n"),
    "white.html": (b"<style>.w{color:#fff}</style>one<span class=w>x</span>two", "one two\n"),
    "dark.html": (b"<p style='background:navy;color:white'>seen", "seen\n"),
    "charset.html": ("<meta charset=koi8-r>да".encode("koi8-r"), "да\n"),
    "notes.md": (b"# Title\n\nA [link](target) *here*\n", "Title\nA link here\n"),
    "book.epub": (
        zipped(
            {
                "META-INF/container.xml": '<c><rootfile full-path="o/p.opf"/></c>',
                "o/p.opf": '<p><item id="a" href="a%20a.xhtml"/><item id="b" href="../b.xhtml"/>'
                '<itemref idref="b"/><itemref idref="a"/></p>',
                "o/a a.xhtml": "<html><head><title/></head><body>second</body></html>",
                "b.xhtml": "<p>first</p>",
            }
        ),
        "first\nsecond\n",
    ),
    "hyphen.pdf": (pdf(line("A bro-") + line("ken word.", 686)), "A broken word.\n"),
    "white.pdf": (pdf(line(SENTENCE) + line("padding", 600, 1)), SENTENCE + "\n"),
    "shaded.pdf": (pdf("0 g 60 680 400 50 re f " + line(SENTENCE, grey=1)), SENTENCE + "\n"),
}

REFUSED = {
    "scan.pdf": (pdf(PICTURE, PICTURE), "no text found on 2 pages"),
    "broken.pdf": (b"%PDF-1.4\nnothing more", "damaged"),
    "cut.docx": (docx(run("text"))[:60], "cut.docx"),
    "blank.docx": (docx(""), "no visible text"),
    "deep.docx": (docx("<a>" * 2000 + "</a>" * 2000), "nested deeper"),
    "deep.html": (b"<div>" * 100_000, "nested deeper"),
    "deep.rtf": (b"{\\rtf1" + b"{" * 2000, "nested deeper"),
    "cut.rtf": (b"{\\rtf1 half a sente", "cut off"),
    "essay.pages": (zipped({"Index/Document.iwa": ""}), "Apple Pages"),
    "essay.gdoc": (b'{"url": ""}', "only a link"),
    "noise.png": (random.Random(1).randbytes(4000), "not text"),
}


def texts(nearkin, *names, code=0):
    messages = nearkin.error("index", "index", *names, code=code)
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


def test_a_pdf_with_a_scanned_page_is_partial(nearkin):
    [row] = nearkin.json("check", nearkin.write("a.pdf", pdf(line(SENTENCE), PICTURE)), code=1)
    assert row["status"] == "partial"


def test_running_heads_are_left_out(nearkin):
    pages = [
        line(f"Essay, page {number}", 760)
        + "".join(line(f"{topic} {word} {SENTENCE}", 700 - 14 * i) for i, word in enumerate("abcd"))
        for number, topic in enumerate(TOPICS, 1)
    ]
    found, _ = texts(nearkin, nearkin.write("a.pdf", pdf(*pages)))
    assert "Essay" not in found["a.pdf"] and found["a.pdf"].count(SENTENCE) == 12
