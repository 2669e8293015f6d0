"""Makes small files in each document format."""

import io
import struct
import zipfile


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


def ole(stream, content=b""):
    """A compound file of one stream: its header, allocation table, directory and stream."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    content = content.ljust(4608, b"\0")
    header = bytes.fromhex("D0CF11E0A1B11AE1") + struct.pack(
        "<16x5H10x2I4x6I", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 4096, end, 0, end, 0, 0
    )
    table = struct.pack("<11I", end - 1, end, *range(3, 11), end)

    def entry(name, kind, child, start, size):
        stored = name.encode("utf-16-le")
        fields = stored, len(stored) + 2, kind, 1, free, free, child, start, size
        return struct.pack("<64sH2B3I36xIQ", *fields)

    directory = entry("Root Entry", 5, 1, end, 0) + entry(stream, 2, free, 2, len(content))
    sectors = header.ljust(512, b"\xff"), table.ljust(512, b"\xff"), directory.ljust(512, b"\0")
    return b"".join(sectors) + content


def doc(text, flags=0):
    """A Word 6 document, the simplest kind."""
    stored = text.encode("cp1252")
    head = struct.pack(
        "<2H2xH2xH12x2I20xI", 0xA5DC, 101, 0x409, flags, 1024, 1024 + len(stored), len(stored)
    )
    # An empty style sheet, without which antiword reads memory that it never set.
    head = head.ljust(0x60, b"\0") + struct.pack("<2I", 900, 32)
    return ole("WordDocument", head.ljust(1024, b"\0") + stored)


def pdf(*pages, glyphs="", trailer=""):
    """Each page is a content stream, which may use the font /F and the picture /I.

    `glyphs` names the font's characters from 1 on.
    """
    kids = " ".join(f"{5 + 2 * i} 0 R" for i in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[1{glyphs}]>>>>",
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
    trailer = f"trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(out)}\n%%EOF\n"
    return f"{out}xref\n0 {size}\n{table}{trailer}".encode()


def line(text, y=700, grey=0):
    return f"BT {grey} g /F 12 Tf 72 {y} Td ({text}) Tj ET "
