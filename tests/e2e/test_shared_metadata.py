"""The same uncommon author in two files' metadata is a lead. The names are made up."""

import struct

import pytest
from documents import doc97, line, odt, pdf, run, zipped

NAME = "Zoë Example"


def word(author, saver="", text="Some words"):
    names = f"<dc:creator>{author}</dc:creator><cp:lastModifiedBy>{saver}</cp:lastModifiedBy>"
    return zipped(
        {
            "word/document.xml": f"<w:x><w:body><w:p>{run(text)}</w:p></w:body></w:x>",
            "docProps/core.xml": f"<cp:x><dc:title>Title</dc:title>{names}</cp:x>",
        }
    )


def summary(code_page, encoding):
    name = f"{NAME}\0".encode(encoding)
    properties = struct.pack("<10I", 0, 2, 1, 24, 8, 32, 2, code_page, 30, len(name)) + name
    return bytes(44) + struct.pack("<I", 48) + properties


META = f"<o:meta><m:initial-creator>{NAME}</m:initial-creator></o:meta>"
FILES = {
    "saved.docx": word("User", NAME),
    "turned.docx": word("EXAMPLE, Zoe"),
    "a.odt": odt("<t:p>text</t:p>", more={"meta.xml": f"<o:x>{META}</o:x>"}),
    "a.fodt": f"<office:document a=''>{META}<o:body><o:text>text</o:text></o:body>"
    "</office:document>",
    "2003.xml": f"<w:wordDocument a=''><o:DocumentProperties><o:Author>{NAME}</o:Author>"
    f"</o:DocumentProperties><w:body>{run('text')}</w:body></w:wordDocument>",
    "bytes.rtf": r"{\rtf1{\info{\title Title}{\author Zo\'eb Example}{\creatim\yr2020}}text}",
    "units.rtf": r"{\rtf1{\info{\author User}{\operator Zo\u235? Example}}text}",
    "a.pdf": pdf(line("text"), trailer=f"/Info<</Author<FEFF{NAME.encode('utf-16-be').hex()}>>>"),
    "latin.doc": doc97("text\r", summary=summary(1252, "cp1252")),
    "utf8.doc": doc97("text\r", summary=summary(65001, "utf-8")),
    "utf16.doc": doc97("text\r", summary=summary(1200, "utf-16-le")),
}


def leads(nearkin, authors, *options):
    names = [nearkin.write(f"{i}.docx", word(author)) for i, author in enumerate(authors)]
    return [row["shared_metadata"] for row in nearkin.json("check", *names, *options)]


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_its_authors_and_keeps_them_out_of_its_text(nearkin, name):
    files = nearkin.write("first.docx", word(NAME)), nearkin.write(name, FILES[name])
    first, second = nearkin.json("check", *files)
    assert first["shared_metadata"] == [{"author": NAME, "files": [name]}]
    assert second["shared_metadata"] == [{"author": NAME, "files": ["first.docx"]}]
    assert second["words"]["total"] <= 2


def test_a_lead_is_worded_as_no_proof_and_changes_nothing_else(nearkin):
    def check(author):
        names = [nearkin.write(f"{text}.docx", word(author, text=text)) for text in ("one", "two")]
        apart = {"sha256": None, "shared_metadata": None}
        rows = [row | apart for row in nearkin.json("check", *names)]
        return rows, nearkin.run("check", *names).stdout.decode()

    (named, shown), (unnamed, plain) = check(NAME), check("")
    assert named == unnamed and "metadata" not in plain
    assert f'"{NAME}" as an author in their metadata: one.docx, two.docx' in shown
    assert "no proof" in shown


def test_a_default_name_is_no_lead(nearkin):
    defaults = ["User1", "Microsoft Office-Benutzer", "python-docx", "Пользователь Windows", "HP"]
    defaults += ["Windows 用户", "Steve Canny", "12345", "???", " "]
    assert leads(nearkin, defaults * 2) == [[]] * 20


def test_a_name_from_the_template_or_from_much_of_the_class_is_no_lead(nearkin):
    template = nearkin.write("prompt.docx", word(NAME, text="Discuss"))
    assert leads(nearkin, [NAME] * 2, "--template", template) == [[], []]
    assert not any(leads(nearkin, [NAME] * 3 + ["User"] * 8))
    assert sum(map(bool, leads(nearkin, [NAME] * 3 + ["User"] * 9))) == 3
    assert not any(leads(nearkin, [NAME] * 9 + ["User"] * 40))


def test_one_students_own_files_are_no_lead(nearkin):
    for name in ("ann/draft", "ann/final", "ben/final"):
        nearkin.write(f"class/{name}.docx", word(name[:3], text=name))
    rows = nearkin.json("check", "class", "--folder-per-student")
    assert [row["shared_metadata"] for row in rows] == [[], [], []]
