import gzip
import io
import json
import threading
import zlib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import brotli
import pytest
from click.testing import CliRunner
from scrapy.utils._compression import zstd
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from crawler.page.warc import read_warc
from tussah.cli import main
from tussah_core.errors import TussahError
from tussah_core.topic.selectors import selector_problem

PAGE = (
    "<title>真丝围巾</title><h1>真丝围巾</h1><p>￥88</p><i>70</i><button>立即购买</button>".encode(
        "gbk"
    )
)
RESPONSES = [
    ("200 OK", "text/html; charset=gbk", PAGE),
    ("200 OK", "image/png", b"\x89PNG"),
    ("301 Moved", "text/html", b""),
    ("200 OK", "text/html", b"<div>" * 3000),
    ("404 Not Found", "text/html", b"<p>gone"),
    ("200 OK", "text/html; charset=gbk", PAGE),
]


def warc(compress=False, responses=RESPONSES, more=()):
    file = io.BytesIO()
    writer = WARCWriter(file, gzip=compress)
    for number, (status, content_type, body) in enumerate(responses):
        headers = StatusAndHeaders(status, [("Content-Type", content_type), *more], "HTTP/1.1")
        url = f"https://shop.example/{number}"
        writer.write_record(
            writer.create_warc_record(
                url, "response", io.BytesIO(body), len(body), http_headers=headers
            )
        )
    return file.getvalue()


def run(*arguments):
    result = CliRunner().invoke(main, ["extract", *map(str, arguments)])
    return result, [json.loads(line) for line in result.stdout.splitlines()]


def test_a_line_for_each_page_in_order_even_an_unreadable_one(tmp_path):
    (tmp_path / "pages.warc").write_bytes(warc())
    result, lines = run(tmp_path / "pages.warc", "--explain")
    assert result.exit_code == 0
    assert [(line["url"][-1], line["price"]) for line in lines] == [
        *(("0", "88"), ("3", None), ("4", None), ("5", "88"))
    ]
    assert "￥88" in lines[0]["sources"]["price"]
    assert "https://shop.example/3: The page's elements are nested" in result.stderr
    assert "404" in lines[2]["error"]


@pytest.mark.parametrize("data", [warc(True), gzip.compress(warc())], ids=["by record", "whole"])
def test_compressed_archives(tmp_path, data):
    (tmp_path / "pages.warc.gz").write_bytes(data)
    assert [page.status for page in read_warc(tmp_path / "pages.warc.gz")] == [200, 200, 404, 200]


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(
    ("encoding", "pack"),
    [
        ("br", brotli.compress),
        ("zstd", zstd.compress),
        ("deflate", zlib.compress),
        ("GZIP, br", lambda body: brotli.compress(gzip.compress(body))),
        ("br", bytes),  # The archiver has unpacked it.
        ("gzip", bytes),
    ],
)
def test_packed_bodies(tmp_path, encoding, pack, chunked):
    body, headers = pack(PAGE), [("content-encoding", encoding)]
    if chunked:
        body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)
        headers.append(("Transfer-Encoding", "Chunked"))
    (tmp_path / "a.warc").write_bytes(warc(False, [("200 OK", "text/html", body)], headers))
    assert [page.body for page in read_warc(tmp_path / "a.warc")] == [PAGE]


@pytest.mark.parametrize("compress", [False, True])
def test_a_cut_archive_gives_its_whole_pages_and_then_says_so(tmp_path, compress):
    (tmp_path / "cut.warc").write_bytes(warc(compress)[:-30])
    pages = []
    with pytest.raises(TussahError, match="cut short after page 3"):
        pages.extend(read_warc(tmp_path / "cut.warc"))
    assert len(pages) == 3


def test_a_saved_file_with_its_sites_rules(home):
    home.topic_path("t").write_text("keywords: [a]\nsites: {shop.example: {rules: {price: i}}}")
    (home.root / "saved.html").write_bytes(b"<meta charset=gbk>" + PAGE)
    _, [line] = run("saved.html", "--topic", "t", "--url", "https://shop.example/1")
    assert (line["name"], line["price"], line["currency"]) == ("真丝围巾", "70", "CNY")


def test_an_address_and_a_file(tmp_path):
    (tmp_path / "a.html").write_bytes(b"<meta charset=gbk>" + PAGE)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.html"
        _, lines = run(url, tmp_path / "a.html")
        server.shutdown()
    assert [(line["url"], line["price"]) for line in lines] == [
        (url, "88"),
        ((tmp_path / "a.html").as_uri(), "88"),
    ]


def test_nothing_read_is_a_failure(tmp_path):
    result, [line] = run(tmp_path / "missing.html")
    assert result.exit_code == 1
    assert "Could not read the file" in line["error"]


def test_selectors_are_checked():
    assert [selector_problem(rule) for rule in (".a > b", "img::attr(src)", "//a/@b")] == [None] * 3
    assert "CSS" in str(selector_problem("a["))
    assert "XPath" in str(selector_problem("//a["))
