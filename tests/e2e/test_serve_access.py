"""Who may ask the server what."""

import ssl
import subprocess

from school import Assignment, course, moodle
from served import Client, documents

PASSWORD = "ten letters or more"
FOR_ANYONE = {"sign_in", "front_page", "asset", "get_setup", "look_at_link", "use_link"}
FOR_ADMINISTRATORS = {
    *("list_users", "add_user", "remove_user", "invite", "reset_user", "change_user"),
    *("find_students", "erase_students", "get_school", "change_school"),
    *("add_library", "add_to_library", "remove_library"),
}
# Of the others, these change nothing. A read-only token may also end itself.
READING = {
    *("query", "query_many", "get_document", "list_documents", "list_indexes", "get_index"),
    *("back_up_index", "export_index", "compare", "list_checks", "get_check", "get_check_result"),
    *("get_check_report", "get_check_csv", "get_account", "health", "metrics", "openapi"),
    *("list_courses", "get_course", "list_colleagues", "get_student", "get_assignment"),
    *("get_history", "get_original", "get_result", "get_report", "get_table", "get_gradebook"),
    *("get_review", "list_libraries", "sign_out"),
}


def set_password(server, name):
    server.nearkin.run("user", "password", server.folder, name, stdin=f"{PASSWORD}\n".encode())


def sign_in(server, name="ada", password=PASSWORD, headers=None, **options):
    body = {"name": name, "password": password, **options}
    return Client(server).send("POST", "session", body, headers)


def test_every_route_refuses_nobody_and_hides_what_is_another_users(server, ada, prose):
    secret = prose(50)
    ada("POST", "indexes/news/documents", documents({"private": secret}))
    check = ada.ended(ada("POST", "checks", documents({"a": secret, "b": secret})))
    adas = {"index": "news", "id": "private", "check": check["id"], "user": "ada"}
    adas |= {"token": ada("GET", "tokens")["tokens"][0]["id"], "library": 1}
    work = Assignment(ada, course(ada, "news"))
    result = work.check(("essays", "a.zip", moodle({"Ann Example": secret, "Bo Sample": secret})))
    essay = work.files()[result.row("Ann")["id"]]
    adas |= {"course": work.course, "assignment": work.id, "result": result.id}
    adas |= {"file": essay["id"], "student": essay["student"]["id"]}
    adas |= {"decision": result.dismiss("Ann", passage=secret)}
    bodies = {
        "add_course": {"name": "own"},
        "rename_course": {"name": "taken"},
        "add_assignment": {"name": "taken"},
        "dismiss": {"essay": essay["name"], "passage": secret, "reason": "none"},
        "mark_essay": {"essay": essay["name"], "state": "reviewed"},
        "query": {"text": secret},
        "query_many": documents({"q": secret}),
        "add_documents": documents({"new": "text"}),
        "put_document": {"text": "other"},
        "remove_documents": {"ids": ["private"]},
        "compare": {"a": "one", "b": "two"},
        "start_check": documents({"a": secret}, index="news"),
        "set_password": {"password": PASSWORD, "old_password": PASSWORD},
        "add_user": {"name": "eve"},
    }
    routes = [
        (operation["operationId"], method.upper(), path)
        for path, methods in ada("GET", "openapi.json")["paths"].items()
        for method, operation in methods.items()
    ]
    assert {name for name, _, _ in routes} > FOR_ANYONE | FOR_ADMINISTRATORS | READING
    # These two would change what the others find.
    routes.sort(key=lambda route: route[0] in ("create_index", "sign_out"))
    reader = Client(server, ada("POST", "tokens", {"read_only": True})["token"])
    ben, boss = server.user("ben"), server.user("boss", "--administrator")
    listing = [ada("GET", each) for each in ("indexes", "indexes/news/documents", "checks")]

    for name, method, pattern in routes:
        if name in FOR_ANYONE:
            continue
        request = method, pattern.format(**adas), bodies.get(name)
        for token in None, "wrong", ada.token[:-1]:
            assert Client(server, token).send(*request).status == 401, name
        assert (reader.send(*request).status < 300) == (name in READING), name
        if name in FOR_ADMINISTRATORS:
            assert ben.send(*request).status == 403, name
            continue
        for other in ben, boss:
            reply = other.send(*request)
            if name == "create_index":
                assert (reply.status, reply.json["documents"]) == (201, 0)
            elif "{" in pattern or name == "start_check":
                assert reply.status == 404, name
            elif name not in ("openapi", "list_colleagues"):
                for private in secret, check["id"], "news", '"ada"':
                    assert private.encode() not in reply.content, name
    assert listing == [ada("GET", each) for each in ("indexes", "indexes/news/documents", "checks")]
    assert ada("GET", "indexes/news/documents/private")["text"] == secret


def test_a_name_is_never_a_path(server, ada):
    ben = server.user("ben")
    ben("PUT", "indexes/own", {})
    for name in "..", "..%2Fada%2Fnews", "%2E%2E", "a%00b", ".hidden", "a" * 65:
        ben.error(404, "GET", f"indexes/{name}")
        ben.error(404, "DELETE", f"indexes/{name}")
        ben.error(400, "PUT", f"indexes/{name}", {})
    ben.error(404, "POST", "checks", documents({"a": "b"}, index="../ada/news"))


def test_no_option_names_a_file(nearkin, ada):
    nearkin.write("local.txt", "the server's own")
    for name in "inputs", "report", "csv", "roster", "review", "sources", "template", "folder":
        body = documents({"a": "b"}, **{name: str(nearkin.folder / "local.txt")})
        for path in "checks", "indexes/news/documents", "indexes/news/queries":
            assert name in ada.error(400, "POST", path, body)


def test_a_token_is_stored_hashed_and_revoked_at_once(nearkin, server, ada):
    [made] = nearkin.json("token", "add", "served", "ada", "--note", "dashboard")
    other = Client(server, made["token"])
    for _ in range(4):  # Every thread has then seen it.
        other("GET", "account")
    folder = nearkin.folder / "served"
    assert folder.stat().st_mode & 0o777 == 0o700
    for path in folder.glob("server.db*"):
        assert other.token[3:].encode() not in path.read_bytes()
    nearkin.run("token", "revoke", "served", "ada", made["id"])
    for _ in range(4):
        other.error(401, "GET", "account")
    assert len(nearkin.json("token", "list", "served", "ada")) == 1


def test_a_removed_user_leaves_nothing_to_the_next_of_that_name(nearkin, server, ada, prose):
    ada("POST", "indexes/news/documents", documents({"a": (text := prose(30))}))
    ada.ended(ada("POST", "checks", documents({"a": text, "b": text})))
    assert "--erase" in nearkin.error("user", "remove", "served", "ada")
    boss = server.user("boss", "--administrator")
    boss("DELETE", "users/ada")
    ada.error(401, "GET", "indexes")
    again = Client(server, boss("POST", "users", {"name": "ada"})["token"])
    assert (again("GET", "indexes"), again("GET", "checks")) == ({"indexes": []}, {"checks": []})
    again("PUT", "indexes/news", {})
    assert again.matches(text) == []
    assert not list((nearkin.folder / "served/jobs").iterdir())


def test_a_new_password_ends_the_other_sessions(server, ada):
    assert sign_in(server).status == 401
    first = {"password": PASSWORD}
    assert "nearkin user password" in ada.error(403, "PUT", "account/password", first)
    set_password(server, "ada")
    assert "`old_password`" in ada.error(400, "PUT", "account/password", first)
    here, there = (Client(server, sign_in(server).json["token"]) for _ in range(2))
    here.error(403, "PUT", "account/password", {"password": "x" * 12, "old_password": "wrong"})
    here("PUT", "account/password", {"password": "x" * 12, "old_password": PASSWORD})
    there.error(401, "GET", "account")
    assert here("GET", "account") == ada("GET", "account")
    here("DELETE", "session")
    here.error(401, "GET", "account")


def test_wrong_passwords_shut_out_one_address_and_not_the_user(server, ada):
    set_password(server, "ada")
    server.start("--behind-proxy")
    one, other = ({"X-Forwarded-For": f"192.0.2.{last}"} for last in (1, 2))
    assert {sign_in(server, password="wrong", headers=one).status for _ in range(10)} == {401}
    refused = sign_in(server, headers=one)
    assert refused.status == 429 and int(refused.headers["Retry-After"]) > 0
    assert sign_in(server, headers=other).status == 201


def test_a_cookie_counts_only_from_the_servers_own_pages(server, ada):
    set_password(server, "ada")
    signed = sign_in(server, cookie=True)
    cookie, *attributes = signed.headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Strict"} <= set(attributes) and "token" not in signed.json
    browser, sent = Client(server), {"Cookie": f"other=1; {cookie}"}
    own = sent | {"Origin": server.url, "Sec-Fetch-Site": "same-origin"}
    assert browser("GET", "account", headers=sent)["name"] == "ada"
    browser.error(403, "GET", "account", headers=sent | {"Sec-Fetch-Site": "same-site"})
    for origin in {}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}:
        browser.error(403, "DELETE", "indexes/news", headers=sent | origin)
    browser("DELETE", "indexes/news", headers=own)
    assert "Max-Age=0" in browser.send("DELETE", "session", headers=own).headers["Set-Cookie"]
    browser.error(401, "GET", "account", headers=sent)


def test_pages_need_no_token_and_load_nothing_from_elsewhere(server):
    page = Client(server).send("GET", "/")
    assert page.status == 200 and "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert Client(server).send("GET", "/assets/base.css").headers.get_content_type() == "text/css"
    Client(server).error(404, "GET", "/assets/..%2Fserver.db")


def test_the_host_header_must_be_one_of_the_servers_names(server, ada):
    named = {"Host": "Kin.example.org:8420"}
    assert "--domain" in ada.error(421, "GET", "health", headers=named)
    server.start("--domain", "kin.example.org")
    ada("GET", "health", headers=named)


def test_other_addresses_need_tls_or_a_proxy(nearkin, server, ada):
    assert server.url.startswith("http://127.0.0.1:")
    assert "--behind-proxy" in nearkin.error("serve", "other", "--host", "0.0.0.0")
    assert "another server" in nearkin.error("serve", "served", "--port", 0)
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout key.pem -out chain.pem"
    make += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(make.split(), cwd=nearkin.folder, check=True, capture_output=True)
    server.start("--tls-certificate", "chain.pem", "--tls-key", "key.pem")
    server.tls = ssl.create_default_context(cafile=nearkin.folder / "chain.pem")
    ada("PUT", "indexes/news/documents/a", {"text": "word " * 100_000})
    assert len(ada("GET", "indexes/news/documents/a")["text"]) == 500_000
