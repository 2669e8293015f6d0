"""Times the teacher's application from "Upload and check" to the drawn class table.

    bench/app.py ESSAYS.jsonl

The class is the corpus's longest essays as DOCX files, in a Moodle zip and then loose. Every tenth
is given a passage of the one before, and the run fails unless those show a match. Each run has a
new server. The page's own clock runs from the click until the frame with the table is painted.
It needs websocket-client, and Chromium with its driver or Firefox.
"""

import argparse
import io
import statistics
import sys
import tempfile
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

from harness import read_texts

sys.path.append(str(Path(__file__).resolve().parent.parent / "scripts"))
import browser
from application import create, signed_in

PLANTED_WORDS = 60
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STOPWATCH = """() => {
  window.timed = new Promise((resolve) => addEventListener('click', ({ timeStamp }) => {
    const watcher = new MutationObserver(() => {
      if (!document.querySelector('#class tbody tr')) return;
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
    });
    watcher.observe(document.body, { childList: true, subtree: true });
  }, { once: true, capture: true }));
}"""
UNMATCHED = """async (names) => {
  const reply = await fetch(`/v1/assignments/${location.hash.split('/')[1]}`);
  return (await reply.json()).files.filter((file) => names.includes(file.file) && !file.score);
}"""


def zipped(members: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def docx(text: str) -> bytes:
    lines = (escape(line) for line in text.splitlines() if line.strip())
    body = "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in lines)
    document = f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>'
    return zipped({"word/document.xml": document.encode()})


def time_upload(page: browser.Browser, files: list[Path], planted: list[str]) -> float:
    with signed_in(page):
        create(page, "Create a course", "Course")
        create(page, "New assignment", "Assignment")
        page.choose("#choose-essays", *files)
        page.script(STOPWATCH)
        page.click("#send.primary")
        milliseconds: float = page.script("() => timed")
        if missed := page.script(UNMATCHED, planted):
            raise SystemExit(f"planted passages were missed in {missed}")
        if page.texts("#class th[data-label=Leads]"):
            print("This run looked for leads too, since a model is installed.")
        return milliseconds / 1000


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("essays", type=Path)
    parser.add_argument("--class-size", type=int, default=300)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--browser", choices=["chromium", "firefox"], default="chromium")
    arguments = parser.parse_args()

    essays = sorted(read_texts(arguments.essays), key=len, reverse=True)[: arguments.class_size]
    copiers = range(1, len(essays), 10)
    for number in copiers:
        essays[number] += "\n" + " ".join(essays[number - 1].split()[100 : 100 + PLANTED_WORDS])
    planted = [f"{number}.docx" for number in copiers]
    words = sum(len(essay.split()) for essay in essays)
    with tempfile.TemporaryDirectory() as scratch, browser.start(arguments.browser) as page:
        loose = [Path(scratch, f"{number}.docx") for number in range(len(essays))]
        for path, essay in zip(loose, essays, strict=True):
            path.write_bytes(docx(essay))
        folder = "Student {0}_{0}_assignsubmission_file".format
        members = {f"{folder(1000 + i)}/{p.name}": p.read_bytes() for i, p in enumerate(loose)}
        (download := Path(scratch, "class.zip")).write_bytes(zipped(members))
        for way, files in {"in a zip": [download], "loose": loose}.items():
            times = [time_upload(page, files, planted) for _ in range(arguments.runs)]
            print(
                f"{len(essays)} DOCX essays ({words:,} words), {way}, in {arguments.browser}: "
                f"median {statistics.median(times):.2f} s ({min(times):.2f} to {max(times):.2f})"
            )


if __name__ == "__main__":
    main()
