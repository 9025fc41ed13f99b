import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.page.reading import read_page
from tussah_core.actions.addresses import VisitorRules
from tussah_core.urls import clean_url

SHOP = "https://shop.example"
ACTIONS = {
    "WooCommerce": """/?add-to-cart=1 /shop/page/2/?orderby=price&add-to-cart=13
        /product/silk-scarf/?add_to_wishlist=7 /cart/?remove_item=0f3c9a7be1d24c55a1&x=1
        /my-account/customer-logout/ /wp-login.php?action=logout /?wc-ajax=add_to_cart
        /?action=yith-woocompare-add-product&id=4 /shop/?frobnicate=3&_wpnonce=1a2b3c4d5e
        /cart/?order_again=88 /?tinvwl-add-to-wishlist=4 /cart/?remove_coupon=spring""",
    "Magento": """/checkout/cart/add/uenc/aHR0cA,,/product/12/ /wishlist/index/add/product/12/
        /catalog/product_compare/add/product/12/ /directory/currency/switch/currency/EUR/
        /customer/account/logout/ /productalert/add/stock/product_id/3/
        /checkout/cart/delete/id/5/ /sales/order/reorder/order_id/9/""",
    "PrestaShop": """/en/cart?add=1&id_product=3&token=ab12 /index.php?controller=cart&delete=1
        /?mylogout= /fr/panier?update=1&id_product=3&op=up /3-silk?SubmitCurrency=1&id_currency=2
        /module/blockwishlist/action?action=addProductToWishlist""",
    "OpenCart": """/index.php?route=checkout/cart.add /index.php?route=checkout/cart/remove&key=3
        /index.php?route=account/wishlist|add /index.php?route=product/compare.add&product_id=4
        /index.php?route=account%2Flogout /index.php?route=common/currency.save
        /index.php?route=product/review.write&product_id=4""",
    "ShopXO": """/?s=cart/save /index.php?s=/index/cart/delete.html /?s=user/logout.html""",
    "ECShop": """/flow.php?step=add_to_cart /flow.php?step=drop_goods&id=3 /flow.php?step=clear
        /user.php?act=collect&id=3 /user.php?act=logout /vote.php /index.php?m=Home&c=Cart&a=add""",
    "BigCommerce": """/cart.php?action=add&product_id=7 /wishlist.php?action=add&product_id=7
        /login.php?action=logout /silk/?setCurrencyId=2""",
    "Shopware": """/checkout/addArticle/sAdd/SW1 /note/add/ordernumber/SW1 /checkout/line-item/add
        /compare/add_article/articleID/3 /checkout/configure /wishlist/add/0190a3f2c1""",
    "Oscar": """/en-gb/basket/add/12/ /de/accounts/wishlists/add/12/ /i18n/setlang/
        /catalogue/silk-scarf_21/reviews/add/ /catalogue/silk-scarf_21/reviews/3/vote/""",
    "Shopify": "/cart/add?id=4 /cart/change?line=1&quantity=0 /cart/clear /cart/4012:1,4013:2",
    "others": """/product_info.php?products_id=3&action=buy_now /AddToCart.aspx?sku=A1 /sign_out
        /index.php?fnc=tobasket&aid=3 /products/silk-scarf/add-to-cart /product/add-to-cart/12
        /product/wishlist/add /posts/12/like /newsletter/subscribe /currency/EUR /add.php?sku=A1
        /account/addresses/home/delete /panier/ajouter/3 /加入购物车/3 /index.php?/cart/add/3
        /?q=user/logout /list?compare=12 /wishlist/add/silk-scarf /blog/subscribe?email=a""",
}
PRIVATE = """/cart /cart/ /en-gb/basket/ /checkout/ /my-account/lost-password/ /account/addresses
    /customer/account/login/referer/aHR0/ /index.php?route=checkout/cart&language=en-gb /flow.php
    /index.php?route=account/payment_method /index.php?route=product/compare /?s=user/loginInfo.html
    /?s=cart/index.html /index.php?s=order/index.html /user.php /fr/mon-compte /shop/cart
    /wp-login.php?redirect_to=x /silkhouse/login /compare/12/13 /de/password-reset/ /wishlist
    /index.php?main_page=shopping_cart"""
PAGES = """/ /add-on-cart-wheels /products/add-on-cart-wheels /shopping-carts /carts/ /baskets
    /collections/cart /product-category/basket/page/2/ /products/vote /products/empty-basket
    /basket-set /clear-bag.html /12-basket /basket/wicker-hamper /basket/123.html /garden/cart
    /catalogue/cart_21/ /?s=cart /search?q=add+to+cart /?s=goods/index/id/32.html /member/123
    /shop.php?m=member&id=3 /wiki/Login /wiki/Vote /en-US/docs/Web/API/Set/add /docs/cart/add
    /index.php?route=product/category&language=en-gb&path=59 /silk?order=price&dir=asc /flow
    /products/new /reviews /news/update /goods.php?act=view&id=3 /silk?filter_vote=5&add_ons=1
    /blog/how-to-add-to-cart-faster /cartridges /checkout-counters /silk?lang=de /drop/12
    /index.php?page=add-on-cart-wheels /list.php?action=setPage&n=2 /currency/gold-coins
    /products/cash-register /collections/favorites /collections/all?page=2 /products/like
    /category/bag/clear /de/a/12 /favor-bag /products/add-a-note
    /products/create-a-basket /collections/basket/products/a1?variant=3"""


def code(path, *typed):
    rules = VisitorRules(clean_url(each, SHOP) for each in typed)
    refusal = rules.refusal(clean_url(path, SHOP))
    return refusal and refusal.code


@pytest.mark.parametrize("platform", ACTIONS)
def test_an_action_is_refused_even_if_typed(platform):
    assert [p for p in ACTIONS[platform].split() if code(p, p) != "scope.action"] == []


def test_the_visitors_own_pages_are_refused_unless_typed():
    assert [p for p in PRIVATE.split() if code(p) != "scope.private" or code(p, p)] == []


def test_goods_and_articles_with_the_same_words_are_fetched():
    assert [p for p in PAGES.split() if code(p)] == []


def test_a_seed_opens_its_area_or_setting_on_its_own_site():
    assert code("/account/prices?page=2", "/account/prices") is None
    assert code("/account/logout", "/account/prices") == "scope.action"
    assert code("/cart", "/account/prices") == "scope.private"
    assert code("https://other.example/account", "/account") == "scope.private"
    assert code("/silk?currency=EUR", "/?currency=EUR") is None
    assert code("/silk?currency=USD", "/?currency=EUR") == "scope.setting"


def is_followed(link):
    page = read_page(f"{SHOP}/", f"<meta charset=utf-8><p>{link}</a>".encode(), "text/html")
    [found] = [link for block in page.blocks for link in block.links]
    return not found.nofollow


@pytest.mark.parametrize(
    "link",
    [
        '<a href="/x/12">Add to cart',
        '<a href="/gwc.asp?n=12">加入购物车',
        '<a href="/k?n=12">In den Warenkorb',
        '<a href="/bye">Log out',
        '<a href="/sc.asp?n=12">收藏',
        '<a href="/x?n=12" aria-label="Add “Silk scarf” to your cart"><i></i>',
        '<a href="/x?n=12" class="btn add_to_cart_button"><i></i>',
        '<a href="/session" data-method="delete">Leave',
        '<a href="/silk-scarf" data-post="{}">♡',
        '<a href="/r?n=12">Write a review',
    ],
)
def test_a_button_is_not_followed(link):
    assert not is_followed(link)


@pytest.mark.parametrize(
    "link",
    [
        '<a href="/p?id=12">Add-on cart wheels',
        '<a href="/c?id=12">Shopping carts',
        '<a href="/index.php?cPath=3">Basket',
        '<a href="/category.php?id=3">收藏',
        '<a href="/goods.php?id=3">立即购买',
        '<a href="/p?id=12">Silk scarf $20 Add to cart',
        '<a href="/products/silk-scarf">Add to cart',
        '<a href="/product/scarf/" class="button add_to_cart_button">Select options',
        '<a href="/wiki/Vote">Vote',
        '<a href="/silk?page=2" data-method="GET">2',
    ],
)
def test_a_link_that_only_resembles_one_is_followed(link):
    assert is_followed(link)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"/?&=.%-1é车", "cart", "add", "products", "s", "route"])))
def test_any_address_is_judged_and_adding_to_the_cart_is_always_refused(pieces):
    path = "/x" + "".join(pieces)
    assert code(path) in (None, "scope.action", "scope.private")
    assert code(f"{path}{'&' if '?' in path else '?'}add-to-cart=1") == "scope.action"
