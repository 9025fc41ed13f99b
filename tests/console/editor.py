"""An editor without a browser, who fills in the forms that pages really hold."""

from selectolax.lexbor import LexborHTMLParser
from werkzeug.datastructures import MultiDict

from tests.crawl.web import wait_for

PASSWORD = "warp and weft"


def html(response):
    return LexborHTMLParser(response.text)


def text(response, selector="main"):
    return " ".join(" ".join(n.text() for n in html(response).css(selector)).split())


def values_of(form):
    """What a browser would send."""
    sent = MultiDict()
    for node in form.css("input[name], textarea[name], select[name]"):
        name, given = node.attributes["name"], node.attributes
        if node.tag == "textarea":
            sent.add(name, node.text().replace("\n", "\r\n"))
        elif node.tag == "select":
            option = node.css_first("option[selected]") or node.css_first("option")
            sent.add(name, option.attributes.get("value", option.text()) or "")
        elif given.get("type") not in ("checkbox", "radio"):
            sent.add(name, given.get("value") or "")
        elif "checked" in given:
            sent.add(name, given.get("value", "on") or "")
    return sent


class Editor:
    def __init__(self, app, **environ):
        self.app, self.client = app, app.test_client()
        self.client.environ_base.update(environ)

    def get(self, path, **query):
        return self.client.get(path, query_string=query or None, follow_redirects=True)

    def press(self, page, label, typed=None, follow=True):
        """Press the first button of that label, on a response or at a path."""
        page = self.get(page) if isinstance(page, str) else page
        form, button = next(
            (form, button)
            for form in html(page).css("form")
            for button in form.css("button")
            if button.text().strip() == label
        )
        sent = values_of(form)
        if name := button.attributes.get("name"):
            sent.add(name, button.attributes["value"])
        for name, value in (typed or {}).items():
            assert form.css_first(f'[name="{name}"]'), f"The form has no {name}"
            sent.setlist(name, value if isinstance(value, list) else [value])
        action = form.attributes.get("action") or page.request.full_path
        return self.client.post(action, data=sent, follow_redirects=follow)

    def sign_in(self, password=PASSWORD, path="/admin/", follow=True):
        return self.press(path, "Sign in", {"password": password}, follow)

    def wait_until_idle(self, name):
        jobs, collection = self.app.extensions["jobs"], self.app.extensions["collections"].get(name)
        wait_for(lambda: jobs.activity(name, collection.database).phase == "idle")
        collection.update()

    def found(self, name, query=""):
        """The names that the public search gives. `tussah serve` would do the indexing."""
        self.app.extensions["collections"].get(name).update()
        answer = self.client.get(f"/api/{name}/search", query_string={"q": query, "exact": 1})
        return [hit["name"] for hit in answer.json["hits"]]
