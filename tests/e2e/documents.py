"""Makes small files in each document format."""

import io
import struct
import zipfile
import zlib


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


def odt(body, styles="", kind="text", more=None):
    content = f"<o:automatic-styles>{styles}</o:automatic-styles>"
    content += f"<o:body><o:{kind}>{body}</o:{kind}></o:body>"
    return zipped({"mimetype": "", "content.xml": f"<o:doc>{content}</o:doc>", **(more or {})})


def epub(chapters, more=None):
    """`chapters` maps each link of the book, in order, to its part's name and content."""
    items = "".join(f'<item id="{link}" href="{link}"/>' for link in sorted(chapters))
    spine = "".join(f'<itemref idref="{link}"/>' for link in chapters)
    root = '<rootfiles><rootfile full-path="o/p.opf"/></rootfiles>'
    return zipped(
        {
            "META-INF/container.xml": f"<container>{root}</container>",
            "o/p.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **dict(sorted(filter(None, chapters.values()))),
            **(more or {}),
        }
    )


def ole(stream, content=b"", table_stream=None, summary=b""):
    """A compound file: its header, allocation table, directory and stream.

    `table_stream` is a second name for the same bytes. With it, `summary` is the metadata.
    """
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    after = 2 + max(9, len(content) // 512 + 1)
    content = content.ljust(512 * (after - 2), b"\0")
    header = bytes.fromhex("D0CF11E0A1B11AE1") + struct.pack(
        "<16x5H10x2I4x6I", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 4096, end, 0, end, 0, 0
    )
    chains = end - 1, end, *range(3, after), end, *range(after + 1, after + 8), end
    table = struct.pack(f"<{len(chains)}I", *chains)

    def entry(name, kind, child, start, size, right=free):
        stored = name.encode("utf-16-le")
        fields = stored, len(stored) + 2, kind, 1, free, right, child, start, size
        return struct.pack("<64sH2B3I36xIQ", *fields)

    directory = entry("Root Entry", 5, 1, end, 0)
    directory += entry(stream, 2, free, 2, len(content), 2 if table_stream else free)
    if table_stream:
        directory += entry(table_stream, 2, free, 2, len(content), 3 if summary else free)
        directory += entry("\5SummaryInformation", 2, free, after, 4096)
    sectors = header.ljust(512, b"\xff"), table.ljust(512, b"\xff"), directory.ljust(512, b"\0")
    return b"".join(sectors) + content + summary.ljust(4096, b"\0")


def doc(text, flags=0):
    """A Word 6 document, the simplest kind."""
    stored = text.encode("cp1252")
    head = struct.pack(
        "<2H2xH2xH12x2I20xI", 0xA5DC, 101, 0x409, flags, 1024, 1024 + len(stored), len(stored)
    )
    # An empty style sheet, without which antiword reads memory that it never set.
    head = head.ljust(0x60, b"\0") + struct.pack("<2I", 900, 32)
    return ole("WordDocument", head.ljust(1024, b"\0") + stored)


def doc97(
    body: str,
    notes: str = "",
    head: str = "",
    white: range = range(0),
    summary: bytes = b"",
    drawings: bytes = b"",
    head_part: int = 7,
    special_heads: bool = False,
) -> bytes:
    """A Word 97 document of one piece, whose characters in `white` are white.

    Part 7 of the headers is the usual one. With `special_heads`, even pages show part 6 and the
    first page part 10.
    """
    text = (body + notes + head).encode("cp1252")
    start, pieces, heads, pages, page = 1536, 600, 630, 700, 1024
    stream = bytearray(start) + text
    struct.pack_into("<2H", stream, 0, 0xA5EC, 193)
    struct.pack_into("<3I", stream, 0x4C, len(body), len(notes), len(head))
    struct.pack_into("<2I", stream, 0xF2, heads, 52)
    struct.pack_into("<13I", stream, heads, *(len(head) * (i > head_part) for i in range(13)))
    struct.pack_into("<2I", stream, 0x1A2, pieces, 21)
    struct.pack_into("<B3IHIH", stream, pieces, 2, 16, 0, len(text), 0, 2 * start | 1 << 30, 0)
    struct.pack_into("<2I", stream, 0xFA, pages, 12)
    struct.pack_into("<3I", stream, pages, start, len(stream), page // 512)
    struct.pack_into("<3I2B", stream, page, start, start + white.start, start + white.stop, 0, 50)
    struct.pack_into("<BHB", stream, page + 100, 3, 0x2A42, 8)
    stream[page + 511] = 2
    sections, changes, settings = 730, 760, 770
    struct.pack_into("<2I", stream, 0xCA, sections, 20)
    struct.pack_into("<2IHI", stream, sections, 0, len(body), 0, changes)
    struct.pack_into("<2HB", stream, changes, 3, 0x300A, special_heads)
    struct.pack_into("<2I", stream, 0x192, settings, 4)
    stream[settings] = special_heads
    return ole("WordDocument", bytes(stream) + drawings, "0Table", summary)


def pptx(*slides: str, part: bytes = b"") -> bytes:
    """Its slides are named in the opposite of their order. In the last, `part` has the r:id "a"."""
    names = [f"slides/{len(slides) - i}.xml" for i in range(len(slides))]
    order = "".join(f'<p:sldId id="1" r:id="{name}"/>' for name in names)
    links = "".join(f'<r Id="{name}" Target="{name}"/>' for name in names)
    return zipped(
        {
            "ppt/presentation.xml": f"<p:x><p:sldIdLst>{order}</p:sldIdLst></p:x>",
            "ppt/_rels/presentation.xml.rels": f"<x>{links}</x>",
            "ppt/slides/_rels/1.xml.rels": '<x><r Id="a" Target="../media/a"/></x>',
            "ppt/media/a": part,
            **{
                f"ppt/{name}": f"<p:sld>{xml}</p:sld>"
                for name, xml in zip(names, slides, strict=True)
            },
        }
    )


def docx_with(paragraph: str, part: bytes | str) -> bytes:
    """A DOCX with one more part, whose r:id is "a"."""
    return zipped(
        {
            "word/document.xml": f"<w:x><w:body><w:p>{paragraph}</w:p></w:body></w:x>",
            "word/_rels/document.xml.rels": '<x><r Id="a" Target="media/a"/></x>',
            "word/media/a": part,
        }
    )


def png(rows: list[bytes]) -> bytes:
    """Of greys, a byte each."""

    def chunk(data: bytes) -> bytes:
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    head = struct.pack(">4s2I5B", b"IHDR", len(rows[0]), len(rows), 8, 0, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows))
    return b"\x89PNG\r\n\x1a\n" + chunk(head) + chunk(pixels) + chunk(b"IEND")


def stream(content, entries=""):
    return f"<<{entries}/Length {len(content)}>>stream\n{content}\nendstream"


def pdf(*pages, glyphs="", trailer="", font="", more=(), resources="", page="", catalog=""):
    """Each page is a content stream, which may use the font /F and the picture /I.

    `glyphs` names the font's characters from 1 on, or `font` gives all of its entries. `more` are
    objects from the number 5 on. The last three are further entries of those dictionaries.
    """
    kids = " ".join(f"{5 + len(more) + 2 * i} 0 R" for i in range(len(pages)))
    font = font or f"/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[1{glyphs}]>>"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        f"<</Type/Font{font}>>",
        stream("x", "/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8"),
        *more,
    ]
    forms = "".join(f"/X{n} {n} 0 R" for n, body in enumerate(more, 5) if "/Subtype/Form" in body)
    for content in pages:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R{page}"
            f"/Resources<</Font<</F 3 0 R>>/XObject<</I 4 0 R{forms}>>{resources}>>>>"
        )
        objects.append(stream(content))
    out, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(out):010} 00000 n \n"
        out += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(out)}\n%%EOF\n"
    return f"{out}xref\n0 {size}\n{table}{trailer}".encode()


def line(text, y=700, grey=0, x=72, size=12):
    return f"BT {grey} g /F {size} Tf {x} {y} Td ({text}) Tj ET "
