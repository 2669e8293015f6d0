from pathlib import Path

import pytest

import nearkin as nk

PICTURES = Path(__file__).resolve().parents[1] / "fixtures" / "pictures"
PHOTO, FAX = PICTURES / "turned.jpg", PICTURES / "pages.tif"


def test_check_and_compare_use_ocr_unless_told_not_to():
    found = nk.compare(PHOTO, FAX, ocr_language="en")
    assert found["jaccard"] > 0.8 and found["a_ocr"] and found["b_ocr"]
    assert nk.check(PHOTO)[0]["ocr_words"] > 40
    with pytest.warns(nk.InputWarning, match="image"):
        assert nk.check(PHOTO, ocr=False)[0]["status"] == "unread"


def test_an_index_reads_scans_when_asked(tmp_path):
    with nk.Index(tmp_path / "index") as index:
        index.add_many(PHOTO, ocr=True)
        [match] = index.query(
            "shipowners distrusted gas valves, and because the harbour boards found",
            metric="containment",
        )
        assert match.id == str(PHOTO)
