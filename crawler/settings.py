"""Scrapy's settings for a Tussah home. docs/extending.md says how a home adds its own."""

import sys

from crawler.download.identity import MAX_BYTES, TIMEOUT, user_agent

BOT_NAME = "tussah"
SPIDER_LOADER_CLASS = "crawler.spiders.loader.TopicLoader"
COMMANDS_MODULE = "crawler.commands"

# The components of every topic's spider. Other spiders in a home keep Scrapy's own.
TOPIC_COMPONENTS: dict[str, dict[str, int | None]] = {
    "EXTENSIONS": {
        "crawler.extensions.RunExtension": -1,
        "scrapy.extensions.logstats.LogStats": None,
    },
    "DOWNLOADER_MIDDLEWARES": {
        "scrapy.downloadermiddlewares.httpauth.HttpAuthMiddleware": 300,
        "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
        "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
        "crawler.middlewares.RetryMiddleware": 550,
        "crawler.middlewares.RedirectMiddleware": 600,
        "scrapy.downloadermiddlewares.stats.DownloaderStats": 850,
        "scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware": 900,
    },
    "SPIDER_MIDDLEWARES": {
        "crawler.middlewares.WholePageMiddleware": -1,
        "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware": 50,
        "crawler.middlewares.ReadToEndMiddleware": 10_000,
    },
    "ITEM_PIPELINES": {
        "crawler.pipelines.FieldsPipeline": 0,
        "crawler.pipelines.CatalogPipeline": 900,
    },
}
# What robots.txt, the delays, TLS checks and the address rule rest on. These cannot be changed.
TOPIC_CORE = {
    "SCHEDULER": "crawler.scheduler.FrontierScheduler",
    "DOWNLOADER": "crawler.downloader.TopicDownloader",
    "DOWNLOAD_HANDLERS": dict.fromkeys(["data", "file", "ftp", "ftps", "http", "https", "s3"]),
    "DOWNLOAD_HANDLERS_BY_NAME": {"guarded": "crawler.download.handler.GuardedHandler"},
}

# A home's own components, which join those above.
EXTENSIONS: dict[str, int | None] = {}
DOWNLOADER_MIDDLEWARES: dict[str, int | None] = {}
SPIDER_MIDDLEWARES: dict[str, int | None] = {}
ITEM_PIPELINES: dict[str, int | None] = {}

USER_AGENT = user_agent()
DEFAULT_REQUEST_HEADERS = {"Accept": "*/*"}  # Scrapy's would ask bilingual sites for English.
ROBOTSTXT_OBEY = True
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = MAX_BYTES
DOWNLOAD_TIMEOUT = TIMEOUT
DOWNLOAD_HANDLERS = dict.fromkeys(["data", "file", "ftp", "s3"])
DOWNLOAD_DELAY_JITTER = 0
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True  # Or else Scrapy warns at a redirect loop.
RETRY_HTTP_CODES = [408, 429, 430, *range(500, 600)]
HTTPCACHE_IGNORE_HTTP_CODES = [304, *RETRY_HTTP_CODES]
MEMUSAGE_ENABLED = sys.platform != "win32"  # There it would only warn that it cannot work.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
EVENT_LOOP_LAG_THRESHOLD = 0  # Loading or ranking a large crawl blocks the loop, and is no fault.

CONCURRENT_REQUESTS = 192  # Three quarters of them may be held by hosts that hang.
CONCURRENT_ITEMS = 1
RESPONSE_MAX_ACTIVE_SIZE = 100 << 20
FEED_EXPORT_ENCODING = "utf-8"

LOG_LEVEL = "INFO"
LOG_LEVELS = {
    "scrapy": "WARNING",
    "scrapy.statscollectors": "INFO",
}
LOG_FORMAT = "%(asctime)s %(message)s"
LOG_DATEFORMAT = "%H:%M:%S"
LOG_FORMATTER = "crawler.logformatter.QuietFormatter"
STATS_DUMP = False
