import io

import pytest

from tests.console.editor import Editor, html, text, values_of
from webapp.security import MAX_UPLOAD_BYTES

LISTS = "/admin/topics/tea/lists"


@pytest.fixture(autouse=True)
def topic(home):
    home.topic_path("tea").write_text("keywords: [tea]\n")


def upload(editor, content, name="报价.csv", into="north"):
    form = html(editor.get(LISTS)).css_first("form[enctype]")
    sent = values_of(form).to_dict() | {"file": (io.BytesIO(content), name), "list": into}
    return editor.client.post(form.attributes["action"], data=sent, follow_redirects=True)


def test_a_file_is_previewed_remapped_confirmed_updated_and_undone(editor, home):
    first = "品名,单价,批发价,成本价\n<b>龙井</b>,问老王,90,77.7\n毛峰,60,50,40\n"
    page = upload(editor, first.encode(), "../../报价.csv")
    assert page.request.path.startswith("/admin/topics/tea/upload/")
    assert "Row 2" in text(page, "[role=alert]") and "Price (automatic)" in text(page)
    page = editor.press(page, "Update the preview", {"column.1": "ignore", "column.2": "price"})
    assert "2 are new" in text(page) and "<b>龙井</b>" in text(page, ".changes")
    assert editor.found("tea") == []
    done = editor.press(page, "Import")
    assert "Imported 2 records" in text(done) and len(editor.found("tea")) == 2
    assert "Imported 2 records" in text(editor.press(page, "Import"))  # A second press.
    assert list(home.data("tea").glob("uploads/*")) == []

    page = upload(editor, "品名,单价,批发价,成本价\n毛峰,问老王,45,40\n".encode())
    assert "50 → 45" in text(page, ".changes") and "龙井" in text(page, ".changes")
    page = editor.press(page, "Import", {"column.3": "spec", "withdraw": "on"})
    assert "Nothing is imported yet" in text(page) and len(editor.found("tea")) == 2
    assert "were withdrawn: 1" in text(editor.press(page, "Import"))
    assert editor.found("tea") == ["毛峰"]

    stale = editor.get(LISTS)
    assert "Removed the list north" in text(editor.press(LISTS, "Remove the list"))
    assert "no longer the last import" in text(editor.press(stale, "Undo"))
    assert editor.found("tea") == []
    for _ in range(2):
        editor.press(LISTS, "Undo")
    assert len(editor.found("tea")) == 2
    assert "2 条记录" in text(editor.get(LISTS, lang="zh"))


def test_uploads_are_for_editors_and_within_the_stated_limit(editor, app, home):
    assert "up to 20 MB" in text(editor.get(LISTS))
    for excess in (1, 3_000_000):
        assert "larger than 20 MB" in text(upload(editor, b"x" * (MAX_UPLOAD_BYTES + excess)))
    assert "Choose a file" in text(upload(editor, b"", ""))
    assert "1 to 60" in text(upload(editor, b"name\na\n", into="x" * 61))
    sent = {"file": (io.BytesIO(b"name\na\n"), "a.csv")}
    assert "sign-in" in Editor(app).client.post("/admin/topics/tea/upload", data=sent).location
    assert "no longer here" in text(editor.get("/admin/topics/tea/upload/0"))
    page = upload(editor, b"%PDF" + b"x" * 3_000_000)
    assert "a PDF" in text(page)
    editor.press(page, "Cancel")
    assert list(home.data("tea").glob("uploads/*")) == []
