"""Mistakes in the form, as an editor is told them."""

from tests.console.editor import text

MISTAKES = [
    ({"keywords": "绿茶 green tea black tea"}, "多个关键词"),
    ({"keywords": "green tea black tea"}, "多个关键词"),
    ({"scope/types": []}, "至少勾选一项"),
    ({"crawl/proxy": "http://${HOME}@proxy.example:1"}, "环境变量"),
    ({"name": "green tea"}, "不能有空格"),
    ({"name": "admin"}, "保留名称"),
    ({"keywords": ""}, "至少填写一个关键词"),
    ({"keywords": "tea\n" + "x" * 101}, "超过了 100"),
    ({"keywords": "tea\n{}"}, "'{}' 不含文字"),
    ({"keywords": "tea: 2\ntea: 3"}, "tea：此项重复"),
    ({"keywords": "tea: 0"}, "必须大于 0"),
    ({"exclude": "tea"}, "也是排除词"),
    ({"synonyms": "tea"}, "没有同义词"),
    ({"seeds": "hello"}, "'hello' 不是网址"),
    ({"seeds": "https://me:pw@shop.example/"}, "用户名或密码"),
    ({"sources/engines": "search.example"}, "写上 {query}"),
    ({"scope/deny": "^cart"}, "不是网站或网址片段"),
    ({"sites/+/host": "shop.example/item"}, "一个网站的域名"),
    ({"sites/+/host": "shop.example", "sites/+/rules/name": "h1["}, "CSS 选择器"),
    ({"prices/currency": "beans"}, "不是货币"),
    ({"prices/unit": "12"}, "不是单位"),
    ({"prices/rates": "USD"}, "冒号和数字"),
    ({"prices/rates": "USD: 7"}, "还需填写比价货币"),
    ({"prices/units": "box: 7"}, "还需填写比价单位"),
    ({"prices/currency": "USD", "prices/rates": "USD: 7"}, "请删除这一行"),
    ({"crawl/max_pages": "1.5"}, "不是整数"),
    ({"crawl/max_pages": "0"}, "不能小于 1"),
    ({"crawl/delay": "soon"}, "不是数字"),
    ({"crawl/every_hours": "0"}, "必须大于 0"),
]


def test_mistakes_in_the_form_are_told_in_chinese(editor):
    page = editor.get("/admin/new", lang="zh")
    for typed, told in MISTAKES:
        answer = editor.press(page, "创建主题", {"name": "tea", "keywords": "tea"} | typed)
        assert told in text(answer, ".box .problem"), typed
