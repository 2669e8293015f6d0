"""The HTTP interface gives what the commands give."""

import gzip
import io
import json
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import pytest
from documents import docx, line, pdf, run, zipped
from served import documents, form
from tiny_model import translate

ROOT = Path(__file__).resolve().parents[2]
DOCUMENTS = "indexes/news/documents"
LINES = {"Content-Type": "application/x-ndjson"}


def test_an_index_is_made_once_listed_and_erased(server, ada):
    made = ada.send("PUT", "indexes/low", {"threshold": 0.3})
    assert (made.status, made.json["threshold"], made.json["documents"]) == (201, 0.3, 0)
    assert ada.send("PUT", "indexes/low", {"threshold": 0.3}).status == 200
    assert "shingle" in ada.error(409, "PUT", "indexes/low", {"shingle": 9})
    assert ada("GET", "indexes") == {"indexes": [{"name": "low"}, {"name": "news"}]}
    ada("DELETE", "indexes/low")
    assert "PUT /v1/indexes/low" in ada.error(404, "POST", "indexes/low/query", {"text": "a"})
    assert not (server.nearkin.folder / "served/indexes/ada/low").exists()


@pytest.mark.parametrize("options", [{}, {"metric": "containment", "threshold": 0.3, "top": 2}])
def test_queries_answer_as_the_command_does(nearkin, ada, options):
    corpus = ROOT / "data/corpus.jsonl"
    records = [json.loads(each) for each in corpus.read_text().splitlines()]
    assert ada("POST", DOCUMENTS, {"documents": records})["added"] == len(records)
    nearkin.run("index", "apart", corpus)
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    expected = nearkin.json("query", "apart", corpus, *flags)
    assert any(len(answer["matches"]) > 1 for answer in expected)

    many = ada("POST", "indexes/news/queries", {"documents": records, **options})
    assert many == {"answers": expected, "problems": []}
    for record, answer in list(zip(records, expected, strict=True))[:20]:
        one = ada("POST", "indexes/news/query", {"text": record["text"], **options})
        assert one["matches"] == answer["matches"]
    assert nearkin.json("query", "served/indexes/ada/news", corpus, *flags) == expected


@pytest.mark.parametrize("key", ["a/b c?d#e%20+ سلام", "../../server.db"])
def test_a_document_is_put_read_replaced_and_erased(server, ada, prose, key):
    path, old, new = f"{DOCUMENTS}/{quote(key, safe='')}", prose(40), prose(40)
    assert ada("PUT", path, {"text": old, "lang": "en"})["added"] == 1
    assert ada("GET", path) == {"id": key, "text": old, "fields": {"lang": "en"}}
    refused = ada("POST", DOCUMENTS, documents({key: new}))
    assert refused["skipped"] == [{"id": key, "reason": "refused"}]
    assert ada("PUT", path, {"text": new})["replaced"] == 1
    assert (ada.matches(old), ada.matches(new)) == ([], [key])
    assert ada("DELETE", path) == {"removed": 1}
    assert ada.matches(new) == []
    ada.error(404, "GET", path)
    ada.error(404, "DELETE", path)


def test_a_document_that_is_sent_back_as_it_was_read_keeps_its_fields(ada):
    for fields in {"lang": "en", "label": "spam"}, {"fields": {"a": 1}}, {}:
        body = json.dumps({"id": "a", "text": "b", "fields": fields}, indent=2).encode()
        ada("PUT", f"{DOCUMENTS}/a", body)
        read = ada("GET", f"{DOCUMENTS}/a")
        assert read.get("fields") == (fields or None)
        ada("PUT", f"{DOCUMENTS}/a", read)
        ada("POST", DOCUMENTS, {"documents": [read], "replace": True})
        assert ada("GET", f"{DOCUMENTS}/a") == read


@pytest.mark.parametrize("fields", [{}, {"label": "spam"}, {"fields": {"a": 1}}])
def test_a_labelled_document_is_changed_in_its_place_by_any_route(ada, fields):
    path = f"{DOCUMENTS}/a?label=%C3%A9t%C3%A9"
    ada("PUT", path, {"text": "first", "fields": fields})
    read = ada("GET", path)
    assert read == {"id": "a", "text": "first", "label": "été", "fields": fields}

    def lines(content):
        return ada("POST", f"{DOCUMENTS}?replace=true", content, LINES)

    routes = [
        lambda sent: ada("PUT", f"{DOCUMENTS}/a", sent),
        lambda sent: ada("POST", DOCUMENTS, {"documents": [sent], "replace": True}),
        lambda sent: lines(json.dumps(sent, sort_keys=True).encode()),
    ]
    for number, route in enumerate(routes):
        read["text"] = f"version {number}"
        assert route(read)["documents"] == 1 and ada("GET", path) == read
    assert lines(ada.send("GET", "indexes/news/export").content)["updated"] == 0
    assert ada("GET", path) == read
    assert "differs" in ada.error(400, "PUT", f"{DOCUMENTS}/a?label=other", read)


def test_a_mistaken_request_is_told_what_would_do(ada):
    assert "text, vector" in ada.error(400, "POST", "indexes/news/query", {"txt": "a"})
    assert "takes ids." in ada.error(400, "POST", "indexes/news/remove", {"id": "a"})
    assert "whole document" in ada.error(400, "PUT", f"{DOCUMENTS}/a", {"fields": {"a": "b"}})
    ada("PUT", f"{DOCUMENTS}/a", {"text": "a", "dc:title": "A"})
    asked = {"text": "a", "where": "dc:title"}
    assert "NAME=VALUE" in ada.error(400, "POST", "indexes/news/query", asked)
    assert ada("POST", "indexes/news/query", asked | {"where": '"dc:title"'})["matches"]


def test_an_option_in_the_body_of_a_put_replaces_nothing(ada):
    ada("PUT", f"{DOCUMENTS}/a", {"text": "kept"})
    for name, value in ("label", "2026"), ("unless_near", True), ("replace", False):
        assert f"`{name}`" in ada.error(400, "PUT", f"{DOCUMENTS}/a", {"text": "new", name: value})
    assert ada("PUT", f"{DOCUMENTS}/a?label=2026", {"text": "new"})["added"] == 1
    assert ada("GET", f"{DOCUMENTS}/a") == {"id": "a", "text": "kept"}


def test_conditions_in_one_string_are_refused_and_let_no_duplicate_in(ada):
    url = "https://example.org/a,b?c=1&d=2"
    fields = {"lang": "en", "year": 2021, "url": url, "title": "war and peace", "sum": "a or b=c"}
    ada("PUT", f"{DOCUMENTS}/a", {"text": "same", **fields})
    joined = [f"lang=en{joiner}year>2020" for joiner in (" AND ", " or ", " && ", ",")]
    for where in *joined, '{"lang": "en"}':
        body = documents({"b": "same"}, unless_near=True, where=where)
        assert "`where` cannot use" in ada.error(400, "POST", DOCUMENTS, body)
    apart = ["lang=de,en", "year>2020", f"url={url}", "title=war and peace", 'sum="a or b=c"']
    assert ada.matches("same", where=apart) == ["a"]


def test_switches_and_file_names_are_read_as_clients_write_them(ada):
    ada("POST", DOCUMENTS, **form(("documents", "%22a%22 100%25.txt", "old")))
    sent = form(("documents", "%22a%22 100%25.txt", "new"))
    refused = ada("POST", f"{DOCUMENTS}?replace=False", **sent)
    assert refused["skipped"] == [{"id": '"a" 100%25.txt', "reason": "refused"}]
    assert ada("POST", f"{DOCUMENTS}?replace=True", **sent)["replaced"] == 1


def test_an_index_can_be_moved_to_a_new_user(nearkin, server, ada):
    ben = server.user("ben")
    nearkin.run("index", "apart", nearkin.write("a.txt", "some words"))
    (nearkin.folder / "apart").rename(nearkin.folder / "served/indexes/ben/moved")
    assert ben.matches("some words", "moved") == ["a.txt"]


def test_matches_have_their_fields_and_queries_filter_on_them(ada, prose):
    text = prose(40)
    records = [{"id": lang, "text": text, "lang": lang, "url": f"/{lang}"} for lang in ("en", "fr")]
    ada("POST", DOCUMENTS, {"documents": records})
    answer = ada("POST", "indexes/news/query", {"text": text, "where": "lang=fr"})
    assert answer["matches"] == [
        {"id": "fr", "similarity": 1, "fields": {"lang": "fr", "url": "/fr"}}
    ]
    assert [each["id"] for each in ada("GET", f"{DOCUMENTS}?where=lang%3Den")["documents"]] == [
        "en"
    ]


def test_pages_list_each_document_once_and_a_label_is_removed_whole(ada, prose):
    ada("POST", DOCUMENTS, documents({f"a{i}": prose(9) for i in range(25)}))
    ada("POST", DOCUMENTS, documents({"b": prose(9), "c": prose(9)}, label="old"))
    assert ada("POST", "indexes/news/remove", {"label": "old", "all": True})["removed"] == 2
    listed, start = [], 0
    while start is not None:
        page = ada("GET", f"{DOCUMENTS}?limit=10&from={start}")
        listed, start = listed + [each["id"] for each in page["documents"]], page["next"]
    assert listed == [f"a{i}" for i in range(25)]


def test_of_many_clients_with_near_texts_one_succeeds(ada, prose):
    for turn in range(5):
        text, together = prose(100), threading.Barrier(8)

        def add(client, turn=turn, text=text, together=together):
            body = documents({f"{turn}-{client}": f"{text} {client}"}, unless_near=True)
            together.wait()
            return ada("POST", DOCUMENTS, body)

        with ThreadPoolExecutor(8) as pool:
            answers = list(pool.map(add, range(8)))
        [kept] = ada.matches(text)
        assert sum(answer["added"] for answer in answers) == 1
        assert [each["match"]["id"] for a in answers for each in a["skipped"]] == [kept] * 7


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_json_lines_are_streamed_and_a_bad_line_is_named(ada, prose, pack):
    texts = {str(i): prose(300) for i in range(300)}
    lines = [json.dumps({"key": key, "body": text}) for key, text in texts.items()]
    body = pack("\n".join([*lines[:7], "{broken", *lines[7:]]).encode())
    chunks = (body[i : i + 50_000] for i in range(0, len(body), 50_000))
    added = ada("POST", f"{DOCUMENTS}?id_field=key&text_field=body", chunks, LINES)
    [problem] = added["problems"]
    assert added["added"] == 300 and ":8" in problem
    assert ada.matches(texts["299"]) == ["299"]


def test_uploaded_files_are_read_and_one_that_cannot_be_is_named(server, ada, prose):
    texts = [prose(8) for _ in range(3)]
    files = {
        "a.docx": docx(run(texts[0])),
        "../../b.pdf": pdf(line(texts[1])),
        "c.zip": zipped({"c.txt": texts[2]}),
        "cut.docx": docx(run(prose(8)))[:60],
    }
    added = ada("POST", DOCUMENTS, **form(*(("documents", *each) for each in files.items())))
    [problem] = added["problems"]
    assert added["added"] == 3 and problem.startswith("cut.docx")
    assert [ada.matches(text) for text in texts] == [["a.docx"], ["../../b.pdf"], ["c.zip/c.txt"]]
    asked = ada("POST", "indexes/news/queries", **form(("documents", "q.docx", files["a.docx"])))
    assert asked["answers"] == [{"id": "q.docx", "matches": [{"id": "a.docx", "similarity": 1}]}]
    assert not list(server.nearkin.folder.rglob("b.pdf"))


def test_parquet_is_named_with_a_remedy_for_a_client(ada):
    added = ada("POST", DOCUMENTS, **form(("documents", "a.parquet", b"PAR1\x15" + bytes(20))))
    assert added["problems"] == [
        "a.parquet: the server does not read Parquet. Send JSON Lines or CSV."
    ]


def test_an_index_of_vectors_gives_exact_cosines(ada):
    ada("PUT", "indexes/points", {"dimensions": 2})
    path = "indexes/points/documents"
    ada(
        "POST", path, {"documents": [{"id": "a", "vector": [3, 4]}, {"id": "bb", "vector": [1, 0]}]}
    )
    ada("PUT", f"{path}/c", {"text": "odd", "vector": [0, 2]})
    added = ada("POST", path, b'{"id": "d", "vector": [4, 3]}\n{"id": "e", "vector": [1]}', LINES)
    assert (added["added"], len(added["problems"])) == (1, 1)
    answer = ada("POST", "indexes/points/query", {"vector": [6, 8], "threshold": 0.7})
    found = {match["id"]: match["similarity"] for match in answer["matches"]}
    assert found == pytest.approx({"a": 1, "d": 0.96, "c": 0.8})
    many = {"documents": [{"vector": [6, 8]}], "threshold": 0.7}
    assert ada("POST", "indexes/points/queries", many)["answers"] == [answer]
    assert "no vectors" in ada.error(400, "POST", "indexes/news/query", {"vector": [1, 2]})
    stored = ada("GET", f"{path}/c")
    assert stored == {"id": "c", "text": "odd", "vector": [0, 2]}
    assert ada("PUT", f"{path}/c", stored)["unchanged"] == 1


def test_an_index_answers_by_meaning(server, ada, model, monkeypatch):
    monkeypatch.setenv("NEARKIN_MODEL", str(model))
    server.start()
    text = "The council voted on Monday to close the old bridge for repairs until spring."
    ada("PUT", "indexes/meant", {"meaning": True})
    ada("POST", "indexes/meant/documents", documents({"a": text, "b": "Quite another text."}))
    assert ada.matches(translate(text), "meant", meaning=True) == ["a"]
    assert ada.matches(translate(text), "meant") == []
    assert "meaning" in ada.error(400, "POST", "indexes/news/query", {"text": "a", "meaning": True})


def test_an_export_and_a_backup_hold_the_index(nearkin, ada, prose):
    text = prose(30)
    ada("POST", DOCUMENTS, {"documents": [{"id": 1, "text": text, "url": "u"}], "label": "2026"})
    exported = ada.send("GET", "indexes/news/export").content
    ada("PUT", "indexes/again", {})
    ada("POST", "indexes/again/documents", exported, LINES)
    assert ada("GET", "indexes/again/documents/1?label=2026")["fields"] == {"url": "u"}
    with tarfile.open(fileobj=io.BytesIO(ada.send("GET", "indexes/news/backup").content)) as tar:
        for member in filter(tarfile.TarInfo.isfile, tar):
            nearkin.write(member.name, tar.extractfile(member).read())
    nearkin.run("verify", "news")
    assert nearkin.run("export", "news").stdout == exported


def test_a_long_export_is_of_one_moment_and_waits_for_its_client(nearkin, server, ada, prose):
    body = prose(2000)
    ada("POST", DOCUMENTS, {"documents": [{"id": i, "text": body, "n": i} for i in range(900)]})
    whole = nearkin.run("export", "served/indexes/ada/news").stdout
    last = ada.send("GET", "indexes/news/export?where=n%3D899").content
    assert last == whole.splitlines(keepends=True)[-1]
    connections = [server.connect() for _ in range(2)]
    for each in connections:
        each.request(
            "GET", "/v1/indexes/news/export", None, {"Authorization": f"Bearer {ada.token}"}
        )
    patient, gone = (each.getresponse() for each in connections)
    gone.close()
    connections[1].close()
    ada("DELETE", f"{DOCUMENTS}/899")
    assert patient.read() == whole
    connections[0].close()
    assert " 500 " not in server.stop()


def test_an_index_of_format_1_is_served_whole_and_takes_more(nearkin, ada, prose):
    old = ROOT / "tests/fixtures/format1-index"
    for path in filter(Path.is_file, old.rglob("*")):
        for folder in "served/indexes/ada/old", "apart":
            nearkin.write(f"{folder}/{path.relative_to(old)}", path.read_bytes())
    before = nearkin.run("export", "apart").stdout
    assert before and ada.send("GET", "indexes/old/export").content == before
    ada("PUT", "indexes/old/documents/new", {"text": (text := prose(30)), "lang": "en"})
    assert ada.matches(text, "old") == ["new"]
    assert ada.send("GET", "indexes/old/export").content.startswith(before)


def test_compare_answers_as_the_command_does(nearkin, ada, prose):
    shared = prose(40)
    a, b = f"{prose(20)} {shared}", f"{shared} {prose(30)}"
    [expected] = nearkin.json("compare", nearkin.write("a", a), nearkin.write("b", b))
    assert expected["passages"]
    assert ada("POST", "compare", {"a": a, "b": b}) == expected
    assert ada("POST", "compare", **form(("a", "a", a), ("b", "b", b))) == expected


def test_a_check_finds_what_the_command_finds(nearkin, ada):
    def parts(field, folder):
        files = sorted(filter(Path.is_file, (ROOT / "data" / folder).rglob("*")))
        return [(field, str(path.relative_to(ROOT / "data")), path.read_bytes()) for path in files]

    for name in "class", "sources":
        (nearkin.folder / name).symlink_to(ROOT / "data" / name)
    expected = nearkin.json("check", "class", "--sources", "sources", "--csv", "t.csv", code=1)
    sent = form(*parts("documents", "class"), *parts("sources", "sources"))
    check = ada.ended(ada("POST", "checks", **sent))
    assert check["state"] == "done" and len(check["problems"]) == 1
    path = f"checks/{check['id']}"
    assert ada("GET", f"{path}/result") == {"submissions": expected}
    assert ada.send("GET", f"{path}/csv").content == (nearkin.folder / "t.csv").read_bytes()
    report = ada.send("GET", f"{path}/report")
    assert b"<title>" in report.content and report.headers["Content-Security-Policy"] == "sandbox"
    assert [each["id"] for each in ada("GET", "checks")["checks"]] == [check["id"]]
    ada("DELETE", path)
    assert not list((nearkin.folder / "served/jobs").iterdir())


def test_a_check_uses_an_index_a_roster_and_a_review(ada, prose):
    text = prose(80)

    def checked(*parts):
        check = ada.ended(ada("POST", "checks", **form(("index", "news"), *parts)))
        return ada("GET", f"checks/{check['id']}/result")["submissions"][0]

    checked(("documents", "old.txt", text), ("add", "true"), ("label", "2025"))
    assert ada.matches(text) == ["old.txt"]
    essay = "documents", "new.txt", text
    row = checked(essay, ("roster", "r.csv", "name,file\nKim Example,new.txt\n"))
    assert (row["author"], row["score"]) == ("Kim Example", 1)
    review = "essay,source,passage,reason\nnew.txt,old.txt,,agreed\n"
    assert checked(essay, ("review", "r.csv", review))["score"] == 0


def test_a_bad_request_names_its_field_and_changes_nothing(ada):
    for path, body, named in [
        ("indexes/news/query", {"text": 7}, "`text`"),
        ("indexes/news/query", {}, "`text`"),
        ("indexes/news/query", {"text": "a", "threshold": 2}, "`threshold`"),
        ("indexes/news/query", {"text": "a", "treshold": 0.5}, "treshold"),
        ("indexes/news/query", b'{"text": "a"', "not JSON"),
        ("indexes/news/query", b'{"text": "a\\x"}', "JSON"),
        (DOCUMENTS, {"documents": [{"id": "a", "text": "b"}, {"id": "c"}]}, "`documents[1]`"),
        ("indexes/news/query", b'\xef\xbb\xbf{"text": "caf\xe9"}', "`text` must be valid UTF-8"),
        (DOCUMENTS, {"documents": [{"text": "b"}]}, "`id`"),
        (DOCUMENTS, documents({"a": "b"}, threshold=0.9), "`unless_near`"),
        (DOCUMENTS, {"id": "a", "text": "b"}, "`documents` is required, as an array"),
        (DOCUMENTS, b'{"id": "a", "text": "b"}\n{"id": "c", "text": "d"}', "application/x-ndjson"),
        ("indexes/news/remove", {"ids": [1]}, "`ids` must be a string, or an array of them"),
        ("checks", {"documents": []}, "`documents`"),
        ("checks", documents({"a": "b"}, add=True), "`add`"),
    ]:
        assert named in ada.error(400, "POST", path, body)
    assert ada("GET", "indexes/news")["documents"] == 0


def test_metrics_count_requests_and_the_log_holds_no_text_or_token(server, ada):
    server.start("--log-requests")
    ada("PUT", f"{DOCUMENTS}/privateid", {"text": "privateword"})
    ada.matches("privateword")
    ada.error(400, "POST", "indexes/news/query", {"text": "privateword", "privatefield": 1})
    ada.error(404, "GET", f"/{ada.token}?privateword")
    assert ada("GET", "health")["status"] == "ok"
    metrics = ada.send("GET", "metrics").content.decode()
    assert 'nearkin_requests_total{operation="query",status="400"} 1\n' in metrics
    assert 'nearkin_request_seconds_count{operation="query"} 2\n' in metrics
    log = server.stop()
    assert "200 put_document" in log and "user=ada" in log
    assert "private" not in log + metrics and ada.token not in log
