import pytest

from tests.crawl.web import Reply, hub, product, redirect

pytestmark = pytest.mark.slow


def listed(kind, entry, *urls):
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    return Reply(f"<{kind}>{entries}</{kind}>", headers={"Content-Type": "application/xml"})


def test_nothing_that_changes_the_visitors_state_is_asked_for(project):
    site = project.site()
    at = site.url
    home = hub("/?add-to-cart=1", "/cart", "/offer", "/add-on-cart-wheels", "/shopping-carts")
    site.pages |= {
        "/": home + '<a href="/x?n=7">加入购物车</a><a href="/end" data-method="delete">silk</a>',
        "/offer": redirect("/wishlist/add/3"),
        "/add-on-cart-wheels": product("wheels"),
        "/shopping-carts": hub("/products/cart"),
        "/products/cart": product("cart"),
        "/account/prices": hub("/account/logout", "/account/prices?page=2"),
        "/account/prices?page=2": product("wholesale"),
        "/maps.xml": listed("sitemapindex", "sitemap", f"{at}/map.xml", f"{at}/cart/clear"),
        "/map.xml": listed("urlset", "url", f"{at}/index.php?route=checkout/cart.add"),
        "/moved.xml": redirect("/logout"),
    }
    project.set(
        seeds=[f"{at}/", f"{at}/account/prices", f"{at}/?s=cart/save"],
        sources={"sitemaps": [f"{at}/maps.xml", f"{at}/moved.xml"]},
    )
    assert "“cart/save”" in project.crawl()
    assert set(site.paths) == {"/robots.txt", *site.pages}
    assert project.products() == {"wheels", "cart", "wholesale"}
    for path, why in {
        "/?add-to-cart=1": "would change a cart",
        "/cart": "looks like a cart",
        "/x?n=7": f"the link “加入购物车” on {at}/ ",
    }.items():
        assert why in project.run("tussah", "explain", "trial", at + path)
