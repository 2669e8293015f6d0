"""How people get into the server, and out of it."""

import subprocess

import pytest
from served import Client, wait_for

PASSWORD = "ten letters or more"


def secret_of(link):
    return link.rpartition("/#welcome/")[2]


def use(server, secret, **form):
    """A client with the session that the link gives."""
    reply = Client(server).send(
        "POST", "links/use", {"secret": secret, "password": PASSWORD} | form
    )
    assert reply.status == 200, reply.content
    return Client(server, reply.headers["Set-Cookie"].split(";")[0].partition("=")[2])


def is_dead(server, secret):
    look = Client(server).send("POST", "links/look", {"secret": secret})
    form = {"secret": secret, "password": PASSWORD}
    return look.status == Client(server).send("POST", "links/use", form).status == 404


@pytest.fixture
def head(server):
    return use(server, secret_of(server.setup), name="head", display_name=" Zoë Head ")


def test_the_newest_setup_link_makes_one_administrator(server):
    anyone, first = Client(server), secret_of(server.setup)
    assert server.setup == f"{server.url}/#welcome/{first}"
    server.user("ada")
    second = secret_of(server.start().setup)
    assert is_dead(server, first) and anyone("GET", "setup") == {"needed": True}
    assert anyone("POST", "links/look", {"secret": second}) == {"kind": "setup"}
    form = {"secret": second, "password": PASSWORD, "name": "head"}
    for status, slip in (
        (400, {"password": "short"}),
        (400, {"name": "a b"}),
        (409, {"name": "ada"}),
    ):
        anyone.error(status, "POST", "links/use", form | slip)
    account = use(server, second, name="head", display_name=" Zoë Head ")("GET", "account")
    assert account["administrator"] and account["display_name"] == "Zoë Head"
    assert is_dead(server, second) and anyone("GET", "setup") == {"needed": False}
    assert server.start().setup is None


def test_a_setup_link_ends_once_the_shell_has_made_an_administrator(nearkin, server):
    server.user("ada")
    nearkin.run("user", "password", "served", "ada", "--administrator", stdin=PASSWORD.encode())
    assert is_dead(server, secret_of(server.setup))


def test_links_name_the_server_as_browsers_do(nearkin, server):
    server.start("--behind-proxy", "--domain", "kin.example.org")
    assert server.setup.startswith("https://kin.example.org/#welcome/")
    [again] = nearkin.json("user", "link", "served")
    assert again["link"].startswith("https://kin.example.org/#welcome/")
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout key.pem -out chain.pem"
    subprocess.run(make.split(), cwd=nearkin.folder, check=True, capture_output=True)
    server.start("--tls-certificate", "chain.pem", "--tls-key", "key.pem", "--domain", "kin.lan")
    assert server.setup.startswith(f"https://kin.lan:{server.port}/#welcome/")
    assert "--domain" in server.start("--behind-proxy").stop()


def test_an_invitation_works_once_expires_and_is_stored_hashed(nearkin, server, head):
    lost = head("POST", "invitations", {"name": "ada", "display_name": "Ada Teacher"})["secret"]
    head.error(409, "POST", "invitations", {"name": "ADA"})
    late = head("POST", "users/ada/reset")["secret"]
    server.sql("UPDATE account_links SET expires = '2020-01-01T00:00:00Z'")
    assert is_dead(server, lost) and is_dead(server, late)
    secret = head("POST", "users/ada/reset")["secret"]
    assert [user["invited"] for user in head("GET", "users")["users"]] == [True, False]
    seen = Client(server)("POST", "links/look", {"secret": secret})
    assert seen == {"kind": "invitation", "name": "ada", "display_name": "Ada Teacher"}
    for path in [*(nearkin.folder / "served").glob("server.db*"), server.log_path]:
        assert secret.encode() not in path.read_bytes()
    ada = use(server, secret)
    assert is_dead(server, secret) and not ada("GET", "account")["administrator"]
    assert ada("PATCH", "account", {"display_name": ""})["display_name"] == "ada"
    ada.error(400, "PATCH", "account", {"administrator": True})
    ada.error(400, "PATCH", "account", {"display_name": "two\nlines"})


def test_a_reset_ends_the_password_the_sessions_and_the_tokens(server, head):
    ada = use(server, head("POST", "invitations", {"name": "ada"})["secret"])
    program = Client(server, ada("POST", "tokens", {})["token"])
    program("GET", "account")
    secret = head("POST", "users/ada/reset")["secret"]
    ada.error(401, "GET", "account")
    program.error(401, "GET", "account")
    credentials = {"name": "ada", "password": PASSWORD}
    assert [Client(server).send("POST", "session", credentials).status for _ in range(11)] == [
        *[401] * 10,
        429,
    ]
    assert Client(server)("POST", "links/look", {"secret": secret})["kind"] == "reset"
    use(server, secret)
    Client(server)("POST", "session", credentials)
    head.error(400, "POST", "users/head/reset")


def test_wrong_links_shut_out_their_address(server):
    server.start("--behind-proxy")

    def look(secret, last):
        headers = {"X-Forwarded-For": f"192.0.2.{last}"}
        return Client(server).send("POST", "links/look", {"secret": secret}, headers).status

    assert {look("wrong", 1) for _ in range(100)} == {404}
    assert (look(secret_of(server.setup), 1), look(secret_of(server.setup), 2)) == (429, 200)


def test_the_last_administrator_stays_and_the_shell_lets_one_back_in(nearkin, server, head):
    secret = head("POST", "invitations", {"name": "ada", "administrator": True})["secret"]
    assert "last administrator" in head.error(400, "PATCH", "users/head", {"administrator": False})
    assert "last administrator" in nearkin.error("user", "remove", "served", "head", "--erase")
    ada = use(server, secret)
    ada("PATCH", "users/head", {"administrator": False})
    head.error(403, "GET", "users")
    assert "administrator already" in nearkin.error("user", "link", "served")
    [made] = nearkin.json("user", "link", "served", "head", "--administrator")
    use(server, secret_of(made["link"]))("GET", "users")


def test_a_removed_teachers_courses_go_to_the_heir(nearkin, server, head):
    for name in "ada", "ben", "cat":
        server.user(name)
    for name, teachers in {"own": "ada", "shared": "ada ben", "sample": "ada"}.items():
        insert = "INSERT INTO courses (name, sample, created) VALUES (?, ?, '') RETURNING id"
        [(course,)] = server.sql(insert, name, name == "sample")
        for teacher in teachers.split():
            server.sql(
                "INSERT INTO teachers SELECT ?, id FROM users WHERE name = ?",
                course,
                teacher,
            )

    def taught():
        query = "SELECT courses.name, users.name FROM courses LEFT JOIN teachers ON course = "
        return sorted(server.sql(query + "courses.id LEFT JOIN users ON users.id = user"))

    before = taught()
    assert [user["courses"] for user in head("GET", "users")["users"]] == [2, 1, 0, 0]
    assert "1 course." in head.error(409, "DELETE", "users/ada")
    for heir in "ada", "nobody":
        head.error(400, "DELETE", f"users/ada?heir={heir}")
    assert taught() == before
    head("DELETE", "users/ada?heir=cat")
    assert taught() == [("own", "cat"), ("shared", "ben")]
    assert "--heir" in nearkin.error("user", "remove", "served", "ben", "--erase")
    nearkin.run("user", "remove", "served", "ben", "--erase", "--heir", "cat")
    assert taught() == [("own", "cat"), ("shared", "cat")]


def test_a_browsers_session_lasts_from_its_last_use(server, head):
    soon = "strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '+{} hours')".format
    server.sql(f"UPDATE tokens SET expires = {soon(1)}")
    cookie = {"Cookie": f"nearkin={head.token}"}
    Client(server.start())("GET", "account", headers=cookie)
    wait_for(lambda: server.sql(f"SELECT 1 FROM tokens WHERE expires > {soon(11)}"))
    server.sql(f"UPDATE tokens SET expires = {soon(0)}")
    Client(server.start()).error(401, "GET", "account", headers=cookie)
