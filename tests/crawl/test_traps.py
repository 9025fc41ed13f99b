"""Each site hides products beside an endless space of URLs."""

import random
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from tests.crawl.web import Reply, hub, product, redirect

FILTERS = {name: ["a", "b", "c", "d"] for name in ("colour", "weave", "size", "mill", "sort")}


def query_of(hit):
    return dict(parse_qsl(urlsplit(hit.path).query))


def calendar(hit):
    if hit.path.startswith("/events/"):
        month = int(hit.path.split("/")[2])
        share = f"https://social.example/share?page={month}"
        return hub(
            f"/events/{month + 1}", f"/events/{month - 1}", share, title=f"Silk fairs in {month}"
        )


def filters(hit):
    if hit.path.startswith("/shop?"):
        chosen = query_of(hit)
        more = [chosen | {name: value} for name in FILTERS for value in FILTERS[name]]
        shown = random.Random(hit.path).sample(range(8), 3)
        urls = [f"/shop?{urlencode(each)}" for each in more] + [f"/item/f{n}" for n in shown]
        return hub(*urls, title=f"Silk fabric {' '.join(chosen.values())}")


def sessions(hit):
    if hit.path.startswith("/s/"):
        token, name = f"v{random.getrandbits(48):012x}1", urlsplit(hit.path).path[3:]
        return product(name, 88, *(f"/s/s{n}?visitor={token}" for n in range(12)))


def pagination(hit):
    if hit.path.startswith("/list?"):
        page = int(query_of(hit)["page"])
        items = [f"/item/p{page}?utm_source=list{page}"] if page < 60 else []
        return hub(*items, f"/list?page={page + 1}")


def echo(hit):
    return hub(f"{hit.path}&page={len(hit.path)}") if hit.path.startswith("/echo?") else None


def growing(hit):
    return hub("more/", "other/") if hit.path.startswith("/grow/") else None


def hops(hit):
    return redirect(f"/hop/{int(hit.path[5:]) + 1}") if hit.path.startswith("/hop/") else None


def soft_404(hit):
    if hit.path.startswith("/old/"):
        return Reply(hub(f"{hit.path}x", title="Page not found"))


def item(hit):
    if hit.path.startswith("/item/"):
        return product(hit.path[6:], head='<link rel="canonical" href="/">')


TRAPS = {
    calendar: ("/events/1000", 45, set()),
    filters: ("/shop?sort=a", 200, {f"f{n}" for n in range(8)}),
    sessions: ("/s/s0", 40, {f"s{n}" for n in range(12)}),
    pagination: ("/list?page=0", 160, {f"p{n}" for n in range(60)}),
    echo: ("/echo?page=1", 45, set()),
    growing: ("/grow/", 70, set()),
    hops: ("/hop/0", 13, set()),
    soft_404: ("/old/a", 2, set()),
}


@pytest.fixture(scope="module")
def sites(shared):
    sites = {t: shared.site({"*": lambda hit, t=t: t(hit) or item(hit)}) for t in TRAPS}
    seeds = [site.url + TRAPS[trap][0] for trap, site in sites.items()]
    # Without the limit on tunnels, nothing but the trap rules ends this crawl.
    crawl = {"delay": 0, "max_pages": 900, "tunneling": "fixed", "tunnel_steps": 500}
    shared.set(seeds=seeds, crawl=crawl, scope={"allow": [site.host for site in sites.values()]})
    shared.crawl()
    return sites


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap.__name__)
def test_a_trap_neither_eats_the_budget_nor_loses_products(shared, sites, trap):
    _, most, products = TRAPS[trap]
    assert len(sites[trap].hits) <= most
    assert products <= shared.products()
