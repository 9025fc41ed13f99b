"""The JSON API, the Python API and the commands."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from flask import Flask
from hypothesis import given
from hypothesis import strategies as st
from werkzeug.datastructures import MultiDict

import tussah
from index.collection import Collections
from index.engines.protocol import Range
from index.engines.sorts import SORTS
from index.record import Record
from index.search.request import SearchRequest
from tussah.cli import main
from webapp import api
from webapp.params import parse_request, to_params


@pytest.fixture
def stocked(shop):
    red = {"colour": ["red"], "width": ["114"]}
    shop.store(
        Record(
            "a/1", name="真丝 silk scarf", text="Soft silk.", price=1280, currency="CNY", fields=red
        ),
        Record("b", name="silk \x1b[2Jtie", price=20, currency="CNY", fields={"colour": ["blue"]}),
    )
    return shop


@pytest.fixture
def client(stocked):
    app = Flask(__name__)
    app.extensions["collections"] = Collections(stocked.home)
    app.register_blueprint(api.blueprint)
    yield app.test_client()
    app.extensions["collections"].close()


def test_search(client):
    answer = client.get("/api/shop/search?q=silk&f.colour=red&price_min=¥1,280&price_max=").json
    (hit,) = answer["hits"]
    assert (answer["total"], hit["price"], hit["snippet"]) == (1, "1280", "Soft silk.")
    assert hit["highlights"] == {"name": [[0, 2], [3, 7]], "snippet": [[5, 9]]}
    assert "text" not in hit
    assert answer["facets"]["colour"] == [{"value": "red", "count": 1}]
    assert client.get("/api/shop/search?f.colour=red&f.colour=blue").json["total"] == 2
    assert client.get("/api/shop/search?min.width=100").json["total"] == 1
    assert client.get("/api/shop/suggest?q=sc").json == {"suggestions": ["scarf"]}
    assert client.get("/api/shop/records/a/1").json["text"] == "Soft silk."


def test_bad_parameters_get_a_400_that_names_them(client):
    for wrong, named in {
        "page=0": "page",
        "page=x": "page",
        "page=99999": "10000",
        "size=101": "size",
        "size=-1": "size",
        "sort=cheap": "sort",
        "price_min=nan": "price_min",
        "price_max=1,5": "price_max",
        "max.width=wide": "max.width",
        "f.nothing=1": "nothing",
        "explain=perhaps": "explain",
        "q=" + "丝" * 301: "300",
    }.items():
        response = client.get(f"/api/shop/search?{wrong}")
        assert (response.status_code, named in response.json["error"]) == (400, True), wrong


def test_other_errors_are_json_too(client, home):
    home.topic_path("broken").write_text("keywords: [")
    for path, status in {
        "/api/none/search": 404,
        "/api/shop/records/none": 404,
        "/api/shop/records/%00": 404,
        "/api/shop/none": 404,
        "/api/shop/suggest?size=99": 400,
        "/api/broken/search": 503,
    }.items():
        response = client.get(path)
        assert (response.status_code, list(response.json)) == (status, ["error", "code"]), path
    assert client.post("/api/shop/search").status_code == 405
    assert [topic["name"] for topic in client.get("/api/").json["topics"]] == ["shop"]


def test_only_new_searches_are_logged(client, monkeypatch):
    signals = client.application.extensions["collections"].get("shop").signals
    logged = []
    monkeypatch.setattr(signals, "searched", lambda *noted: logged.append(noted[:3]))
    for query in ("q=silk", "q=silk&page=2", "q=silk&f.colour=red", "q=", "q=scarff"):
        client.get(f"/api/shop/search?{query}")
    client.head("/api/shop/search?q=tie")
    assert logged == [("silk", ["silk"], 2), ("scarff", ["scarff"], 1)]


def test_the_description_and_the_manual_match_the_answers(client):
    description = client.get("/api/openapi.json").json
    schemas = description["components"]["schemas"]
    result = client.get("/api/shop/search?q=silk&explain=1").json
    for name, answer in {
        "Result": result,
        "Hit": result["hits"][0],
        "Record": client.get("/api/shop/records/b").json,
        "Topic": client.get("/api/").json["topics"][0],
    }.items():
        assert set(schemas[name]["properties"]) == set(answer)
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    parameters = description["paths"]["/api/{topic}/search"]["get"]["parameters"]
    names = {parameter["name"] for parameter in parameters} - {"topic", "filters"}
    assert len(names) + 2 == len(SearchRequest.__slots__)
    assert [name for name in [*names, *result] if f"`{name}`" not in manual] == []


numbers = st.floats(0, 1e20)
words = st.text(min_size=1, max_size=5)


@given(
    st.builds(
        SearchRequest,
        query=words.map(str.strip),
        filters=st.dictionaries(words, st.lists(words, min_size=1, max_size=3, unique=True)),
        ranges=st.dictionaries(words, st.builds(Range, numbers, st.none() | numbers), max_size=2),
        price_min=st.none() | numbers,
        sort=st.sampled_from(SORTS),
        page=st.integers(1, 9),
        exact=st.booleans(),
    )
)
def test_a_request_survives_its_url(request):
    assert parse_request(MultiDict(to_params(request))) == request


def test_python_api(stocked):
    with tussah.open("shop", stocked.home.root) as library:
        assert library.search("silk", filters={"colour": "blue"}).hits[0].record.id == "b"
        stocked.store("silk cap")
        assert library.search("silk").total == len(list(library.records())) == 3
        assert library.get("b").price == 20
    with pytest.raises(tussah.TussahError, match="no topic"):
        tussah.open("none")


def test_commands(stocked):
    def run(*arguments):
        return CliRunner().invoke(main, arguments)

    shown = run("search", "shop", "slik", "--sort", "price", "--explain").output
    assert shown.startswith("2 results\nShowing results for: silk\nPrices are compared in CNY")
    assert "1. silk  [2Jtie\n   20 CNY" in shown
    assert "word: silk" in shown
    assert json.loads(run("search", "shop", "-f", "colour=red", "--json").output)["total"] == 1
    assert json.loads(run("search", "shop", "silk", "-scarf", "--json").output)["total"] == 1
    assert "FIELD=VALUE" in run("search", "shop", "-f", "red").output
    assert "--jsno" in run("search", "shop", "--jsno").stderr
    assert run("reindex").output == "shop: 2 records indexed.\n"
