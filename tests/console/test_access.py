import os
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from tests.console.editor import PASSWORD, Editor, html, text
from tussah.cli import main
from webapp.console import attempts
from webapp.console.password import SESSION_SECONDS


@pytest.fixture(autouse=True)
def tea(home):
    home.topic_path("tea").write_text("keywords: [tea]\n")


def addresses(app, method):
    return [
        rule.rule.replace("<name>", "tea")
        for rule in app.url_map.iter_rules()
        if rule.endpoint.startswith("console.") and method in rule.methods
    ]


def is_inside(editor):
    return editor.client.get("/admin/").status_code == 200


def set_password(typed):
    return CliRunner().invoke(main, ["password"], input=f"{typed}\n")


def test_the_console_is_closed_until_it_has_a_password(app, home):
    (home.root / "data" / "password.hash").unlink()
    for method in ("GET", "POST"):
        for path in addresses(app, method):
            response = app.test_client().open(path, method=method, data={"password": ""})
            assert response.status_code == 403
            assert "is closed" in response.text and "tussah password" not in response.text


def test_the_sign_in_page_names_no_command(app):
    page = app.test_client().get("/admin/sign-in").text
    assert "Forgotten it?" in page and "tussah password" not in page


def test_every_page_needs_a_session(app):
    for method in ("GET", "POST"):
        for path in set(addresses(app, method)) - {"/admin/sign-in"}:
            assert app.test_client().open(path, method=method).location.startswith("/admin/sign-in")


def test_every_post_needs_its_own_sessions_token(app, editor):
    stranger = html(Editor(app).get("/admin/")).css_first("[name=csrf_token]").attributes["value"]
    for path in addresses(app, "POST"):
        for data in ({}, {"csrf_token": stranger}):
            response = editor.client.post(path, data=data)
            assert response.status_code == 400
            assert "out of date" in text(response)


def test_the_command_stores_a_hash_and_ends_old_sessions(editor, home):
    assert "at least 8" in set_password("short").output
    assert is_inside(editor)
    assert set_password("蚕丝 silk 2024").exit_code == 0
    stored = home.root / "data" / "password.hash"
    assert stored.read_text().startswith("scrypt:")
    assert os.name == "nt" or stored.stat().st_mode & 0o077 == 0
    assert not is_inside(editor)
    assert editor.sign_in(PASSWORD).status_code == 403
    editor.sign_in("蚕丝 ｓｉｌｋ ２０２４ ")
    assert is_inside(editor)


def test_signing_out_also_ends_a_copy_of_the_cookie(app, editor):
    copy = Editor(app)
    copy.client.set_cookie("tussah", editor.client.get_cookie("tussah").value)
    assert is_inside(copy)
    editor.press("/admin/", "Sign out")
    assert not is_inside(editor)
    assert not is_inside(copy)


def test_a_session_expires(editor, home):
    (session,) = (home.root / "data" / "password.sessions").iterdir()
    os.utime(session, (0, time.time() - SESSION_SECONDS - 1))
    assert not is_inside(editor)


def test_a_form_outlasts_its_sign_in(editor, home):
    typed = {"keywords": "tea\r\n绿茶", "scope/types": ["html", "pdf"]}
    form = editor.get("/admin/topics/tea/settings")
    editor.press("/admin/", "Sign out")
    page = editor.sign_in("guess", editor.press(form, "Save", typed))
    assert "not the password" in text(page) and home.topic("tea").scope.types == ["html"]
    assert "The topic is saved." in text(editor.sign_in(path=page))
    topic = home.topic("tea")
    assert (list(topic.keywords), topic.scope.types) == (["tea", "绿茶"], ["html", "pdf"])

    form = editor.get("/admin/topics/tea/settings")
    editor.press("/admin/", "Sign out")
    editor.sign_in()
    editor.press(editor.press(form, "Save", {"title": "Tea"}), "Send it again")
    assert home.topic("tea").title == "Tea"


@pytest.mark.parametrize("header", [{"Sec-Fetch-Site": "cross-site"}, {"Origin": "null"}])
def test_another_sites_form_is_not_offered_for_sending_again(app, editor, header):
    for client in (editor.client, app.test_client()):
        sent = {"csrf_token": "x", "title": "theirs"}
        answer = client.post("/admin/new", data=sent, headers=header, follow_redirects=True)
        assert "theirs" not in answer.text


def test_guesses_are_limited_for_each_visitor(app, monkeypatch):
    guesser = Editor(app, REMOTE_ADDR="192.0.2.1")
    assert [guesser.sign_in("guess").status_code for _ in range(6)] == [403] * 5 + [429]
    refused = Editor(app, REMOTE_ADDR="192.0.2.1").sign_in()  # Right, and with a new cookie.
    assert "Try again in 15 min" in text(refused)
    assert Editor(app, REMOTE_ADDR="192.0.2.2").sign_in().status_code == 200
    monkeypatch.setattr(attempts, "WINDOW_SECONDS", 0)
    assert guesser.sign_in().status_code == 200


def test_guesses_are_limited_in_all_until_the_password_changes():
    made = attempts.Attempts()
    assert not any(made.take(f"visitor {n}", "old") for n in range(attempts.IN_ALL))
    assert made.take("another", "old") > 0
    assert made.take("another", "new") == 0


@pytest.mark.parametrize(
    "target",
    ["https://else.example/", "//else.example", "/\\else.example", "/admin/\r\nA: b", "data:,"],
)
def test_signing_in_leads_nowhere_but_the_console(app, target):
    editor = Editor(app)
    response = editor.sign_in(path=editor.get("/admin/sign-in", next=target), follow=False)
    assert response.location == "/admin/"


def test_it_works_under_a_prefix_and_returns_to_the_page_asked_for(app):
    app.wsgi_app = DispatcherMiddleware(None, {"/find": app.wsgi_app})
    editor = Editor(app)
    page = editor.sign_in(path="/find/admin/topics/tea/records?q=%E8%8C%B6")
    assert (page.request.path, page.request.args["q"]) == ("/find/admin/topics/tea/records", "茶")
    assert page.headers["Cache-Control"].startswith("private")
    for path in ("", "new", "topics/tea/", "topics/tea/settings", "topics/tea/dictionary"):
        for node in html(editor.get(f"/find/admin/{path}")).css("[href], [action], [src]"):
            link = next(filter(None, map(node.attributes.get, ("href", "action", "src"))))
            assert link.startswith(("/find/", "?", "#")), link
    blocked = editor.press(page, "Block", {"site": "spam.example"}, follow=False)
    assert blocked.location == "/find/admin/topics/tea/records?q=%E8%8C%B6"


def test_only_editors_are_offered_a_crawl_for_words(app, editor):
    assert "Crawl for these words" in editor.get("/tea/", q="oolong").text
    visit = Editor(app).get("/tea/", q="oolong")
    assert "Crawl for these words" not in visit.text
    assert "Set-Cookie" not in visit.headers


def test_an_unknown_topic_is_not_found(app, editor):
    for path in addresses(app, "GET"):
        if "/tea/" in path:
            assert editor.get(path.replace("/tea/", "/none/")).status_code == 404


def test_the_site_starts_without_the_crawlers_libraries():
    code = "import sys, webapp.app; print({'scrapy', 'sklearn', 'aiohttp'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
