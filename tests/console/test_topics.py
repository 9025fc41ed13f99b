"""Renaming, hiding and deleting a topic. These also run on PostgreSQL and OpenSearch."""

import pytest
from click.testing import CliRunner

from index.record import Record
from index.writing.edits import blocked
from index.writing.records import put_records
from tests.console.editor import Editor, text
from tussah.cli import main

MANAGE = "/admin/topics/tea/manage"
NEW_TEA = {"name": "tea", "keywords": "tea"}


@pytest.fixture
def tea(editor, home):
    home.topic_path("tea").write_text("keywords: [tea]  # Ours.\n")
    with editor.app.extensions["collections"].get("tea").database.write() as connection:
        put_records(connection, [Record("a", None, "product", "Green tea", "")], "imported")
    assert editor.found("tea") == ["Green tea"]
    return home.topic_path("tea")


def test_a_renamed_topic_keeps_everything_and_frees_its_name(editor, home, tea):
    for new in ("Tea", "../x", "admin"):
        assert editor.press(MANAGE, "Rename", {"new": new}).status_code == 400
    editor.press(MANAGE, "Rename", {"new": "茶"})
    assert editor.found("茶") == ["Green tea"] and editor.get("/tea/").status_code == 404
    assert "# Ours." in home.topic_path("茶").read_text()
    editor.press("/admin/new", "Create the topic", NEW_TEA)
    assert editor.found("tea") == []
    assert CliRunner().invoke(main, ["delete", "tea", "--yes"]).exit_code == 0
    assert CliRunner().invoke(main, ["rename", "茶", "tea"]).exit_code == 0
    assert "Searchable records1" in text(editor.get("/admin/topics/tea/"))
    assert editor.found("tea") == ["Green tea"]


def test_a_hidden_topic_is_for_editors_only(app, editor, tea):
    page, visitor = editor.press(MANAGE, "Hide the topic"), Editor(app)
    for path in ("/tea/", "/tea/item?id=a", "/tea/export.csv", "/api/tea/search"):
        assert (visitor.get(path).status_code, editor.get(path).status_code) == (404, 200)
    assert "/tea/" not in visitor.get("/").text and visitor.get("/api/").json["topics"] == []
    assert '"tea"' not in visitor.get("/_health").text + visitor.get("/_metrics").text
    editor.press(page, "Make it public")
    assert visitor.found("tea") == ["Green tea"]


def test_a_hidden_topic_stays_hidden_when_its_catalog_fails(app, home, monkeypatch):
    monkeypatch.delenv("TUSSAH_DATABASE_URL", raising=False)
    home.topic_path("old").write_text("keywords: [tea]\nhidden: true\n")
    (home.data("old") / "catalog.db").write_text("Not a database. " * 100)
    get = Editor(app).get
    assert (get("/old/").status_code, get("/api/").json["topics"]) == (404, [])
    assert get("/_health").json == {"status": "failing", "topics": {}}


def test_a_site_can_be_blocked_before_it_is_met(editor, tea):
    def block(site):
        return text(editor.press("/admin/topics/tea/records", "Block", {"site": site}))

    tea.write_text("keywords: [tea]\nseeds: [https://shop.greentea.example/]\n")
    assert "no site called" in block("hello") and "no site called" in block("tea shop.")
    assert "Did you mean shop.greentea.example" in block("greentea.example")
    assert "has not met tea.example" in block("https://www.tea.example/a")
    assert blocked(editor.app.extensions["collections"].get("tea").database) == ["tea.example"]


def test_a_deleted_topic_leaves_nothing(editor, home, tea):
    assert "Nothing was deleted" in text(editor.press(MANAGE, "Delete for good", {"confirm": "t"}))
    editor.press(MANAGE, "Delete for good", {"confirm": "tea"})
    assert not tea.exists() and not list(home.root.glob("data/tea*"))
    tea.write_text("keywords: [tea]\n")
    assert editor.found("tea") == []


def test_a_damaged_leftover_can_be_deleted(editor, home, monkeypatch):
    monkeypatch.delenv("TUSSAH_DATABASE_URL", raising=False)
    (home.data("old") / "catalog.db").write_text("Not a database. " * 100)
    editor.press("/admin/topics/old/manage", "Delete for good", {"confirm": "old"})
    assert not list(home.root.glob("data/old*"))


def test_data_outlives_its_file_but_goes_to_no_new_topic(editor, home, tea):
    file = tea.read_bytes()
    tea.unlink()
    assert "its data is kept" in text(editor.get("/admin/"))
    tea.write_bytes(file)
    assert editor.found("tea") == ["Green tea"]

    tea.unlink()
    assert "kept as tea-removed-1" in CliRunner().invoke(main, ["new", "tea"]).output
    assert "Searchable records0" in text(editor.get("/admin/topics/tea/"))
    assert editor.found("tea") == []
    home.topic_path("tea-removed-1").write_bytes(file)
    assert editor.found("tea-removed-1") == ["Green tea"]
    home.topic_path("tea-removed-1").unlink()
    confirmed = {"confirm": "tea-removed-1"}
    page = editor.press("/admin/topics/tea-removed-1/manage", "Delete for good", confirmed)
    assert "tea-removed-1" not in text(page)


def test_a_file_written_by_hand_gets_the_data_only_if_it_is_the_same_topic(editor, home, tea):
    def found_after(keyword, port):
        tea.unlink()
        tea.write_text(f"keywords: [{keyword}]\nseeds: [http://127.0.0.1:{port}/]\n")
        return editor.found("tea")

    for step in [("TEA", 1), ("matcha", 1), ("matcha", 2), ("oolong", 2), ("tea", 3)]:
        assert found_after(*step) == ["Green tea"]
    editor.press("/admin/topics/tea/settings", "Save", {"keywords": "茶", "seeds": "127.0.0.1:4"})
    assert home.topic("tea").keywords == {"茶": 1}
    editor.wait_until_idle("tea")
    assert editor.found("tea") == ["Green tea"]

    assert found_after("coffee", 5) == []
    assert "tea-removed-1" in text(editor.get("/admin/"))
    tea.rename(home.topic_path("tea-removed-1"))  # The editor meant it for the same topic.
    assert editor.found("tea-removed-1") == ["Green tea"]
