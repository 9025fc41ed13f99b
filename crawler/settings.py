"""Scrapy's settings for a Tussah home."""

from crawler.download.identity import MAX_BYTES, TIMEOUT, user_agent

BOT_NAME = "tussah"
SPIDER_LOADER_CLASS = "crawler.spiders.loader.TopicLoader"
COMMANDS_MODULE = "crawler.commands"

# Safe for `scrapy fetch` and `scrapy shell` too.
USER_AGENT = user_agent()
ROBOTSTXT_OBEY = True
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = MAX_BYTES
DOWNLOAD_TIMEOUT = TIMEOUT
DOWNLOAD_HANDLERS = dict.fromkeys(["data", "file", "ftp", "s3"])
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

CONCURRENT_REQUESTS = 64
FEED_EXPORT_ENCODING = "utf-8"

LOG_LEVEL = "INFO"
LOG_LEVELS = {"scrapy": "WARNING", "scrapy-playwright": "WARNING"}
LOG_FORMAT = "%(asctime)s %(message)s"
LOG_DATEFORMAT = "%H:%M:%S"
