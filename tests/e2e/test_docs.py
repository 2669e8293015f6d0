import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    """Blocks marked sh that use the sample data, and those after them on the page."""
    blocks = re.findall(r"^```sh\n(nearkin .*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return blocks if any("data/" in block for block in blocks) else []


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(nearkin, page):
    (nearkin.folder / "data").symlink_to(ROOT / "data")
    environment = os.environ | {"PATH": f"{nearkin.path.parent}:{os.environ['PATH']}"}
    for command in "".join(examples(page)).replace("\\\n", "").splitlines():
        done = subprocess.run(
            command, shell=True, cwd=nearkin.folder, env=environment, capture_output=True
        )
        # The sample class has one file that cannot be read, on purpose.
        assert done.returncode == 0 or (done.returncode == 1 and "data/class" in command), (
            command,
            done.stderr,
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
