"""The crawlers that Tussah is timed against: python -m benchmarks.crawl_peers PEER JOB_JSON."""

import json
import sys
import tempfile

from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.linkextractors import LinkExtractor


class Bare(Spider):
    """Only follows links."""

    name = "bare"

    def __init__(self, seeds, keywords):
        super().__init__(start_urls=seeds)
        self.links = LinkExtractor(allow=r"^http://127\.0\.0\.1:")

    def parse(self, response):
        for link in self.links.extract_links(response):
            yield Request(link.url)


class Stock(Bare):
    """Best-first on a keyword count, with the pages that pass written to Whoosh."""

    name = "stock"

    def __init__(self, seeds, keywords):
        from jieba.analyse import ChineseAnalyzer
        from whoosh import fields, index

        super().__init__(seeds, keywords)
        self.keywords = [word.lower() for word in keywords]
        self.folder = tempfile.TemporaryDirectory()
        text = (
            fields.TEXT(analyzer=ChineseAnalyzer()) if not str(keywords).isascii() else fields.TEXT
        )
        schema = fields.Schema(url=fields.ID(stored=True), text=text)
        self.writer = index.create_in(self.folder.name, schema).writer()
        self.kept = 0

    def parse(self, response):
        text = " ".join(response.xpath("//body//text()[not(parent::script)]").getall()).lower()
        score = sum(word in text for word in self.keywords) / len(self.keywords)
        if score >= 0.4:
            self.writer.add_document(url=response.url, text=text)
            self.kept += 1
        for link in self.links.extract_links(response):
            yield Request(link.url, priority=int(100 * score))

    def closed(self, reason):
        self.writer.commit()
        print(self.kept)


if __name__ == "__main__":
    job = json.loads(sys.argv[2])
    settings = {
        "CLOSESPIDER_PAGECOUNT": job.pop("pages"),
        "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "METAREFRESH_ENABLED": False,
    }
    process = AsyncCrawlerProcess(settings)
    process.crawl({"bare": Bare, "stock": Stock}[sys.argv[1]], **job)
    process.start()
