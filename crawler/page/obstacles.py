"""Recognises pages that stand where the content should be, for the crawl's report."""

import re
from typing import Literal

from crawler.page.model import HEADINGS, Page

Obstacle = Literal["captcha", "login", "not found", "javascript"]

SHORT = 600  # Bytes of main text. A page that has more has something to say.

_ENABLE_SCRIPTS = re.compile(
    r"(?:enable|turn on|requires?|need|without|[启开啟開][用启啟]|支持).{0,20}javascript|"
    r"javascript.{0,20}(?:disabled|required|enabled)",
    re.IGNORECASE,
)
_CAPTCHA = re.compile(
    r"captcha|are you a (?:robot|human)|(?:you are|you're) (?:a )?human|not a robot|robot check|"
    r"just a moment|checking your browser|unusual traffic|attention required|"
    r"人[机機][验驗][证證]|安全[验驗][证證]|滑[块动]|[访訪][问問].{0,4}(?:[频頻]繁|[异異]常|[验驗][证證])|[验驗][证證][码碼]",
    re.IGNORECASE,
)
_LOG_IN = re.compile(r"\b(?:log|sign) ?(?:in|on)\b|登[录錄入陆]|anmelden|connexion|ログイン", re.I)
_MUST_LOG_IN = re.compile(
    r"(?:log|sign) ?in to (?:continue|view|see)|must be (?:logged|signed) in|请先?登录后|"
    r"登录后.{0,3}[查可]",
    re.IGNORECASE,
)
_NOT_FOUND = re.compile(
    r"^(?:error )?404(?:$| ?[-|:–—]| error| 错误|页面)|(?:page|product|item|file|404) not found|"
    r"^not found|"
    r"(?:page|product|item).{0,30}(?:(?:not|n.t) (?:be found|exist)|no longer exists)|"
    r"(?:[页頁]面|[网網][页頁]|[商产產]品|宝贝|信息|文章|内容).{0,8}(?:不存在|未找到|找不到|已?被?[删刪]除|不见了|走丢|已下架)|"
    r"(?:找不到|没有找到|未找到).{0,8}(?:[页頁]面|[网網][页頁])|nicht gefunden|introuvable|"
    r"no encontrada",
    re.IGNORECASE,
)


def obstacle(page: Page) -> Obstacle | None:
    """What stands in the content's place, if anything does."""
    if _is_captcha_wall(page):
        return "captcha"
    if _is_login_wall(page):
        return "login"
    if _is_soft_404(page):
        return "not found"
    return "javascript" if _needs_javascript(page) else None


def _needs_javascript(page: Page) -> bool:
    """Whether the page is an empty shell that scripts would fill."""
    if not page.tree or not _is_short(page) or not page.tree.css_first("script"):
        return False
    words = " ".join(block.text for block in page.blocks)
    if _ENABLE_SCRIPTS.search(words) or re.search(r"\{\{.{1,60}\}\}", words):
        return True
    mounts = page.tree.css("#root, #app, #__next, #__nuxt, app-root, [ng-view]")
    if any(not mount.text(strip=True) for mount in mounts):
        return True
    return len(words) < 30 and not any(block.links for block in page.blocks)


def _is_captcha_wall(page: Page) -> bool:
    if not _is_short(page) or _has_password(page):
        return False
    few_links = sum(len(block.links) for block in page.blocks) < 8
    return bool(_CAPTCHA.search(f"{page.title} {page.text}" if few_links else page.title))


def _is_login_wall(page: Page) -> bool:
    """Whether logging in is all that the page offers. Many pages have a login box besides."""
    if not _is_short(page):
        return False
    if _has_password(page) and any(_LOG_IN.search(line) for line in _headlines(page)):
        return True
    return len(page.text) < 100 and bool(_MUST_LOG_IN.search(page.text))


def _is_soft_404(page: Page) -> bool:
    """Whether the page says that it does not exist, whatever its status was."""
    if not _is_short(page):
        return False
    lines = _headlines(page) + ([page.text] if len(page.text) < 150 else [])
    return any(_NOT_FOUND.search(line) for line in lines)


def _is_short(page: Page) -> bool:
    return page.tree is not None and len(page.text.encode()) < SHORT


def _has_password(page: Page) -> bool:
    return bool(page.tree and page.tree.css_first("input[type=password]"))


def _headlines(page: Page) -> list[str]:
    headings = [
        block.text for block in page.blocks if block.tag in HEADINGS and not block.boilerplate
    ]
    return [page.title, *headings[:1]]
