"""What a check says when a name excuses a match, or may explain one."""

import pytest
from documents import zipped


def hand_in(nearkin, folder, essays, first_id=11):
    for number, (name, text) in enumerate(essays.items(), first_id):
        nearkin.write(f"{folder}/{name}_{number}_assignsubmission_file/essay.txt", text)
    return folder


def archive(nearkin, folder):
    nearkin.run("check", folder, "--index", "archive", "--add", "--label", folder)


def outcome(row):
    return round(row["score"], 1), [flag["kind"] for flag in row["flags"]]


def test_one_archived_essay_under_a_students_name_is_flagged(nearkin, prose):
    essay = prose(100)
    archive(nearkin, hand_in(nearkin, "old", {"Sam Lee": essay, "Bo Ek": prose(100)}))
    hand_in(nearkin, "new", {"Sam Lee": essay, "Zoe Ng": prose(100)}, 71)
    sam, zoe = nearkin.json("check", "new", "--index", "archive", "--label", "new")
    assert [outcome(sam), outcome(zoe)] == [(0, ["own-work-by-name"]), (0, [])]


def test_a_class_that_meets_its_own_drafts_is_not_flagged(nearkin, prose):
    essays = {name: prose(100) for name in ["Ann Li", "Bo Ek", "Cy Oz"]}
    archive(nearkin, hand_in(nearkin, "drafts", essays))
    hand_in(nearkin, "final", essays, 71)
    rows = nearkin.json("check", "final", "--index", "archive", "--label", "final")
    assert [outcome(row) for row in rows] == [(0, [])] * 3
    assert [row["words"]["own"] for row in rows] == [100] * 3


def test_last_years_group_of_the_same_name_is_another(nearkin, prose):
    essay = prose(100)
    archive(nearkin, hand_in(nearkin, "old", {"Ryhmä 1": essay, "Ryhmä 2": prose(100)}))
    hand_in(nearkin, "new", {"Ryhmä 1": essay, "Ryhmä 2": prose(100)}, 71)
    rows = nearkin.json("check", "new", "--index", "archive", "--label", "new")
    assert outcome(rows[0]) == (1, ["maybe-same-author"])


FILES = {
    "moodle": "An{letter} Li{letter}_{number}_assignsubmission_file/essay.txt",
    "canvas": "li{letter}an{letter}_{number}_7{number}_essay.txt",
    "blackboard": "Essay_al{number}_attempt_2026-01-02-10-00-00_essay.txt",
    "blind moodle": "Participant_{number}_assignsubmission_file/essay.txt",
    "blind canvas": "anon_x{number}_7{number}_essay.txt",
    "loose": "essay {number}.txt",
}


@pytest.mark.parametrize("before", FILES)
def test_archived_work_is_in_doubt_unless_its_author_is_known_to_be_another(nearkin, prose, before):
    def write(folder, kind, essays, first):
        for number, text in enumerate(essays, first):
            name = FILES[kind].format(number=number, letter=chr(ord("a") + number % 26))
            nearkin.write(f"{folder}/{name}", text)
        return folder

    essay = prose(100)
    archive(nearkin, write("old", before, [essay, prose(100), prose(100)], 101))
    for now in FILES:
        write(now, now, [essay, prose(100), prose(100)], 111)
        rows = nearkin.json("check", now, "--index", "archive", "--label", "new")
        known = {before, now} <= {"moodle", "canvas"} or before == now == "blackboard"
        flags = [] if known else ["unknown-author"]
        assert sorted(map(outcome, rows)) == [(0, []), (0, []), (1, flags)], now


def test_wording_of_a_students_own_that_another_has_too_is_in_doubt(nearkin, prose):
    taken, own = prose(50), prose(50)

    def write(folder, essays):
        for name, text in essays.items():
            nearkin.write(f"{folder}/{name}_{len(name)}00_assignsubmission_file/a.txt", text)
        return folder

    archive(nearkin, write("old", {"Ann Lee": f"{taken}.\n\n{own}.", "Bo Carter": f"{taken}."}))
    for again, expected in (taken, 0.5), (own, 0):
        write("new", {"Ann Lee": f"{again}.\n\n{prose(50)}"})
        [row] = nearkin.json("check", "new", "--index", "archive", "--label", "new")
        score, flags = outcome(row)
        assert score == expected and ("also-own-work" in flags) == (again == taken)


def test_namesakes_in_two_sections_are_compared(nearkin, prose):
    essay = prose(100)
    hand_in(nearkin, "a", {"Sam Lee": essay, "Tu Vo": prose(100)})
    hand_in(nearkin, "b", {"Sam Lee": essay, "Zoe Ng": prose(100)}, 71)
    rows = nearkin.json("check", "a", "b")
    assert [outcome(row) for row in rows[::2]] == [(1, ["maybe-same-author"])] * 2


def test_a_name_lasts_from_moodle_to_canvas_unless_two_there_bear_it(nearkin, prose):
    essays = {"Will Young": prose(100), "Sam Lee": prose(100), "Bo Ek": prose(100)}
    archive(nearkin, hand_in(nearkin, "old", essays))
    again = [("leesam", "Sam Lee"), ("leesam", ""), ("ngzoe", "Bo Ek"), ("youngwill", "Will Young")]
    for number, (name, writer) in enumerate(again, 9100):
        nearkin.write(f"new/{name}_{number}_7{number}_essay.txt", essays.get(writer, prose(100)))
    rows = nearkin.json("check", "new", "--index", "archive", "--label", "new")
    assert [outcome(row) for row in rows] == [
        (1, ["maybe-same-author"]),
        (0, []),
        (1, []),
        (0, ["own-work-by-name"]),
    ]


def test_a_roster_is_read_from_the_open_sheet_of_a_workbook(nearkin, prose):
    def workbook(rows):
        strings = (
            "<si><t>Name</t></si><si><r><t>Zoë </t></r><r><t>Ng</t></r><rPh><t>x</t></rPh></si>"
        )
        return zipped(
            {
                "xl/workbook.xml": '<w><bookViews><workbookView activeTab="1"/></bookViews>'
                '<sheets><sheet r:id="a"/><sheet r:id="b"/></sheets></w>',
                "xl/_rels/workbook.xml.rels": '<x><r Id="a" Target="a"/><r Id="b" Target="b"/></x>',
                "xl/sharedStrings.xml": f"<sst>{strings}</sst>",
                "xl/a": "<s><sheetData/></s>",
                "xl/b": f"<s><sheetData>{rows}</sheetData></s>",
            }
        )

    rows = (
        '<row><c t="inlineStr"><is><t>Class 9b</t></is></c></row>'
        '<row><c r="B2" t="s"><v>0</v></c><c r="D2" t="str"><v>Student ID</v></c></row>'
        '<row><c r="B3" t="s"><v>1</v></c><c t="e"><v>#N/A</v></c><c><v>1.2345678E7</v></c></row>'
    )
    nearkin.write("class/12345678.txt", prose(50))
    [row] = nearkin.json("check", "class", "--roster", nearkin.write("r.xlsx", workbook(rows)))
    assert row["author"] == "Zoë Ng"
    nearkin.write("r.xlsx", workbook('<row><c r="XFD1"><v>1</v></c></row>' * 200))
    assert "over the limit" in nearkin.error("check", "class", "--roster", "r.xlsx")


def test_a_canvas_gradebook_serves_as_a_roster(nearkin, prose):
    rows = [
        "Student,ID,Essay (7)",
        "    Points Possible,,10",
        '"Lee, Ann",9101,',
        '"Student, Test",9',
    ]
    nearkin.write("class/leeann_9101_7001_essay.txt", prose(50))
    done = nearkin.run("check", "class", "--roster", nearkin.write("r.csv", "\n".join(rows)))
    assert b"Lee, Ann" in done.stdout and b"no file" not in done.stderr
