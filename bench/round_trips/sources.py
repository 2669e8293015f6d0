"""A sample as LibreOffice, Chromium and pdfLaTeX take it. Pages are A5, for more of them."""

from html import escape

import pyphen
from samples import HYPHENATED, RUNNING_HEAD, Sample

ODF_NAMESPACES = {
    "office": "office", "style": "style", "text": "text", "draw": "drawing",
    "fo": "xsl-fo-compatible", "svg": "svg-compatible",
}  # fmt: skip


def flat_odt(sample: Sample, paper: tuple[str, str] = ("148mm", "210mm")) -> str:
    def only(layout: str, markup: str) -> str:
        return markup if sample.layout == layout else ""

    def paragraph(number: int, text: str) -> str:
        note = ""
        if number in sample.notes:
            note = f"""<text:note text:note-class="footnote"><text:note-citation/><text:note-body
              ><text:p text:style-name="Footnote">{escape(sample.notes[number])}</text:p
              ></text:note-body></text:note>"""
        style = "First" if number == 0 else "Body"
        return f'<text:p text:style-name="{style}">{escape(text)}{note}</text:p>'

    language, country = sample.locale.split("-")
    script = {"ar": "-complex", "hi": "-complex", "th": "-complex"}.get(language, "")
    script = "-asian" if language in ("ko", "zh", "ja") else script
    prefix = "style" if script else "fo"
    justified = sample.layout in ("hyphenated", "columns")
    namespaces = " ".join(
        f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for short, name in ODF_NAMESPACES.items()
    )

    def size(points: int) -> str:
        names = ("fo:font-size", "style:font-size-asian", "style:font-size-complex")
        return " ".join(f'{name}="{points}pt"' for name in names)

    body = "".join(paragraph(*each) for each in enumerate(sample.paragraphs))
    if sample.layout == "columns":
        body = f'<text:section text:style-name="Columns" text:name="Columns">{body}</text:section>'
    watermark = """<style:header><text:p><draw:frame draw:style-name="Behind"
      text:anchor-type="char" svg:width="12cm" svg:height="3cm"
      draw:transform="rotate(0.785) translate(1cm 12cm)"><draw:text-box
      ><text:p><text:span text:style-name="Pale">DRAFT</text:span></text:p></draw:text-box
      ></draw:frame></text:p></style:header>"""
    heads = f"""<style:header><text:p>{RUNNING_HEAD}</text:p></style:header>
      <style:footer><text:p><text:page-number/></text:p></style:footer>"""
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {namespaces} office:version="1.3"
  office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles>
  <style:style style:name="Standard" style:family="paragraph">
    <style:paragraph-properties style:writing-mode="{"rl-tb" if language == "ar" else "lr-tb"}"
      fo:text-align="{"end" if language == "ar" else "start"}"/>
    <style:text-properties {prefix}:font-family{script}="'{sample.font}'" {size(12)}
      {prefix}:language{script}="{language}" {prefix}:country{script}="{country}"
      {only("letter-spacing", 'fo:letter-spacing="1.5pt"')}/></style:style>
  <style:style style:name="Body" style:family="paragraph" style:parent-style-name="Standard">
    <style:paragraph-properties fo:margin-bottom="8pt"
      fo:line-height="{200 if sample.layout == "running-heads" else 130}%"
      {'fo:text-align="justify"' if justified else ""}/>
    <style:text-properties fo:hyphenate="{str(justified).lower()}"/></style:style>
  <style:style style:name="First" style:family="paragraph" style:parent-style-name="Body">
    <style:paragraph-properties>{only("drop-cap", '<style:drop-cap style:lines="3"/>')}
    </style:paragraph-properties></style:style>
  <style:style style:name="Heading" style:family="paragraph" style:parent-style-name="Standard">
    <style:paragraph-properties fo:margin-bottom="12pt" fo:text-align="center"/>
    <style:text-properties {size(16)}/></style:style>
  <style:style style:name="Footnote" style:family="paragraph" style:parent-style-name="Standard">
    <style:paragraph-properties fo:margin-left="6mm" fo:text-indent="-6mm"/>
    <style:text-properties {size(10)}/></style:style>
  {only("line-numbers", '<text:linenumbering-configuration text:increment="1" text:offset="5mm"/>')}
</office:styles>
<office:automatic-styles>
  <style:style style:name="Columns" style:family="section"><style:section-properties
    style:writing-mode="{"rl-tb" if language == "ar" else "lr-tb"}">
    <style:columns fo:column-count="2" fo:column-gap="6mm"/></style:section-properties>
  </style:style>
  <style:style style:name="Pale" style:family="text">
    <style:text-properties fo:color="#c0c0c0" {size(72)}/></style:style>
  <style:style style:name="Behind" style:family="graphic"><style:graphic-properties
    draw:stroke="none" draw:fill="none" style:wrap="run-through" style:run-through="background"/>
  </style:style>
  <style:page-layout style:name="Page">
    <style:page-layout-properties fo:page-width="{paper[0]}" fo:page-height="{paper[1]}"
      fo:margin-top="2cm" fo:margin-bottom="2cm" fo:margin-left="2cm" fo:margin-right="2cm"/>
    <style:header-style><style:header-footer-properties fo:margin-bottom="5mm"/>
    </style:header-style>
    <style:footer-style><style:header-footer-properties fo:margin-top="5mm"/></style:footer-style>
  </style:page-layout>
</office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Page">
  {only("watermark", watermark)}{only("running-heads", heads)}
</style:master-page></office:master-styles>
<office:body><office:text>
  <text:h text:style-name="Heading" text:outline-level="1">{escape(sample.title)}</text:h>{body}
</office:text></office:body></office:document>
"""


STYLE_SHEETS = {
    "hyphenated": "p { text-align: justify }",
    "letter-spacing": "body { letter-spacing: 1.5pt }",
    "columns": "main { columns: 2; column-gap: 6mm; text-align: justify }",
    "line-numbers": """main { position: relative; margin-inline-start: 10mm }
        p { margin: 0; text-indent: 2em }
        i { position: absolute; inset-inline-start: -10mm; font: 9pt/20pt sans-serif }""",
    "footnotes": "footer { font-size: 10pt; border-top: 1px solid }",
    "drop-cap": "p:first-child::first-letter { initial-letter: 3; margin-right: 3pt }",
    "watermark": """body::before { content: "DRAFT"; position: fixed; top: 40%; left: 10%;
        z-index: -1; font: 72pt sans-serif; color: #ccc; transform: rotate(-45deg) }""",
    "running-heads": f"""p {{ line-height: 30pt }} @page {{
        @top-center {{ content: "{RUNNING_HEAD}" }}
        @bottom-center {{ content: counter(page) }} }}""",
}
NUMBER_LINES = """<script>const main = document.querySelector("main");
    for (let n = 0, lines = main.offsetHeight * 0.75 / 20; n < lines - 0.5; n++)
      main.insertAdjacentHTML("beforeend", `<i style="top: ${20 * n}pt">${n + 1}</i>`);</script>"""


def web_page(sample: Sample) -> str:
    def paragraph(number: int, text: str) -> str:
        # Chromium downloads its dictionaries, so it is told where words may be divided.
        if sample.layout in ("hyphenated", "columns") and sample.language in HYPHENATED:
            divider = pyphen.Pyphen(lang=sample.locale)
            words = (divider.inserted(w, "\u00ad") if w.isalpha() else w for w in text.split(" "))
            text = " ".join(words)
        mark = (
            f"<sup>{list(sample.notes).index(number) + 1}</sup>" if number in sample.notes else ""
        )
        return f"<p>{escape(text)}{mark}</p>"

    notes = (f"<p><sup>{n}</sup> {escape(t)}</p>" for n, t in enumerate(sample.notes.values(), 1))
    return f"""<!doctype html>
<html lang="{sample.locale}" dir="{"rtl" if sample.language == "ar" else "ltr"}">
<meta charset="utf-8"><style>@page {{ size: 148mm 210mm; margin: 20mm }}
body {{ font: 12pt/20pt "{sample.font}"; margin: 0; width: 108mm }}
h1 {{ font-size: 16pt; text-align: center }} {STYLE_SHEETS.get(sample.layout, "")}</style>
<h1>{escape(sample.title)}</h1>
<main>{"".join(paragraph(*each) for each in enumerate(sample.paragraphs))}</main>
<footer>{"".join(notes)}</footer>{NUMBER_LINES if sample.layout == "line-numbers" else ""}
"""


PREAMBLES = {
    "letter-spacing": r"\usepackage[letterspace=125]{microtype}\AtBeginDocument{\lsstyle}",
    "line-numbers": r"\usepackage{lineno}\linenumbers",
    "watermark": r"""\usepackage{eso-pic,xcolor}\AddToShipoutPictureBG{\AtPageCenter{\makebox(0,0){
        \rotatebox{45}{\scalebox{7}{\color{lightgray}DRAFT}}}}}""",
    "running-heads": r"\linespread{2}\pagestyle{myheadings}\markright{" + RUNNING_HEAD + "}",
}
BABEL = {"de": "ngerman", "es": "spanish", "pl": "polish", "ru": "russian"}


def latex(sample: Sample) -> str:
    paragraphs = sample.paragraphs
    for number, note in sample.notes.items():
        paragraphs[number] += rf"\footnote{{{note}}}"
    if sample.layout == "drop-cap":
        letter = (
            rf"\smash{{\raisebox{{-2\baselineskip}}{{\scalebox{{4.4}}{{{paragraphs[0][0]}}}}}}}"
        )
        paragraphs[0] = (
            rf"\setbox0\hbox{{{letter}\,}}\noindent\hangindent\wd0\hangafter-3\llap{{\box0}}"
            + paragraphs[0][1:]
        )
    body = "\n\n".join(paragraphs)
    if sample.layout == "columns":
        body = rf"\begin{{multicols}}{{2}}{body}\end{{multicols}}"
    # LaTeX's default fonts build an accented letter of two glyphs, and lack some quotation marks.
    fonts = r"\usepackage[T1]{fontenc}\usepackage{lmodern}"
    if sample.language == "ru":
        fonts = r"\usepackage[T2A]{fontenc}"
    elif sample.layout == "ligatures":
        fonts = r"\usepackage[T1]{fontenc}"
    elif sample.layout in ("plain", "footnotes") and sample.language != "pl":
        fonts = ""
        body = body.translate({ord("«"): "``", ord("»"): "''", ord("„"): ",,"})
    ragged = r"\raggedright" if sample.layout == "plain" else ""
    return rf"""\documentclass{{article}}\usepackage[a5paper,margin=25mm]{{geometry}}{fonts}
\usepackage[{BABEL.get(sample.language, "english")}]{{babel}}\usepackage{{multicol,graphicx}}
\linespread{{1.3}}\sloppy{PREAMBLES.get(sample.layout, "")}
\begin{{document}}{ragged}
\section*{{{sample.title}}}
{body}
\end{{document}}
"""
