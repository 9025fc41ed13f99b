"""Small webs to crawl without a network: hand-made ones, and generated shops."""

from collections import deque
from dataclasses import dataclass, field
from random import Random

from crawler.extract.extractor import Extractor
from crawler.focus import Focus
from crawler.focus.featurizer import Featurizer
from crawler.page.reading import read_page
from tussah.commands.init import EXAMPLES
from tussah_core.topic.loading import load_topic
from tussah_core.topic.schema import Topic

SILK = load_topic(EXAMPLES / "silk.yaml")


def topic_of(*keywords, exclude=(), synonyms=(), **crawl):
    return Topic(
        keywords=dict.fromkeys(keywords, 1),
        exclude=list(exclude),
        synonyms=list(synonyms),
        crawl={"epsilon": 0} | crawl,
    )


def features_of(topic, body, title="", url="http://a.test/"):
    return Web(topic).put(url, title, body).features[url]


def link(url, text="more"):
    return f'<a href="{url}">{text}</a>'


def anywhere(url):
    return True


@dataclass
class Web:
    topic: Topic
    features: dict = field(default_factory=dict)
    kinds: dict = field(default_factory=dict)
    wanted: set = field(default_factory=set)

    def __post_init__(self):
        self._featurizer = Featurizer(self.topic)
        self._extractor = Extractor(self.topic)

    def put(self, url, title, body, kind="article", wanted=False):
        html = f"<title>{title}</title><body>{body}</body>".encode()
        return self.put_file(url, html, "text/html; charset=utf-8", kind, wanted)

    def put_file(self, url, body, content_type, kind, wanted):
        page = read_page(url, body, content_type)
        extraction = self._extractor.extract(page)
        extraction.records[0].kind = kind
        self.features[url] = self._featurizer.features(page, extraction)
        self.kinds[url] = kind
        if wanted:
            self.wanted.add(url)
        return self

    def crawl(self, *seeds, budget=10_000, in_flight=1, focus=None):
        focus = focus or Focus(self.topic, self.features.__contains__)
        for seed in seeds:
            focus.add(seed)
        order, flying = [], deque()
        while True:
            while len(flying) < in_flight and len(order) < budget and (url := focus.take(())):
                order.append(url)
                flying.append(url)
            if not flying:
                return focus, order
            url = flying.popleft()
            focus.observe(url, self.features[url], self.kinds[url])

    def kept(self, focus):
        return {
            url
            for url, verdict in focus.verdicts().items()
            if verdict.on_topic and self.kinds[url] in ("product", "article")
        }


GOODS = {
    "zh": ["围巾", "枕套", "睡衣", "衬衫", "眼罩", "毛巾", "床单", "手帕"],
    "en": ["Scarf", "Pillowcase", "Robe", "Blouse", "Sleep Mask", "Towel", "Sheet"],
}
SILKS = {"zh": ["真丝", "桑蚕丝", "丝绸"], "en": ["Silk", "Mulberry Silk"]}
OTHERS = {
    "zh": ["纯棉", "羊毛", "亚麻", "仿真丝", "冰丝"],
    "en": ["Cotton", "Wool", "Linen", "Faux Silk"],
}
STYLES = {
    "zh": ["春晓", "江南", "流云", "素年", "青花", "月白"],
    "en": ["Aurora", "Harbour", "Meadow", "Dusk", "Juniper"],
}
WORDING = {
    "zh": {
        "shop": "锦绣丝绸商城",
        "menu": ["首页", "丝绸", "真丝礼品", "家居"],
        "slogan": "本店专营真丝、桑蚕丝、香云纱二十年，全场包邮。",
        "labels": ["材质", "品牌", "尺寸"],
        "brand": "锦绣丝绸",
        "text": "做工精细，触感柔软，四季皆宜，七天无理由退换。",
        "aside": "搭配真丝衬衣更好看。",
        "next": "下一页",
    },
    "en": {
        "shop": "The Silk House",
        "menu": ["Home", "Silk", "Silk gifts", "Living"],
        "slogan": "Purveyors of silk, charmeuse and habotai since 1990, with free delivery.",
        "labels": ["Material", "Brand", "Size"],
        "brand": "Silk House",
        "text": "Finely made, soft to the touch, and easy to return within thirty days.",
        "aside": "Lovely over a silk slip.",
        "next": "Next",
    },
}


def add_shop(web, host, language, share, count=120, seed=0):
    """A shop that says silk everywhere, in unmarked menus, though only `share` of its goods are.

    Some silk goods say so only in their specs. Returns the home page's URL.
    """
    chance, words, home = Random(seed), WORDING[language], f"http://{host}/"
    space = " " if language == "en" else ""
    menu = " ".join(link(home, text) for text in words["menu"])

    def put(url, name, body, kind, wanted=False):
        frame = f"<div>{menu}</div><div>{words['slogan']}</div><div><h1>{name}</h1>{body}</div>"
        web.put(url, f"{name} - {words['shop']}", frame, kind, wanted)

    silk = set(chance.sample(range(count), round(share * count)))
    goods = []
    for number in range(count):
        material = chance.choice((SILKS if number in silk else OTHERS)[language])
        named = material if chance.random() < 0.8 else ""
        parts = chance.choice(STYLES[language]), named, chance.choice(GOODS[language])
        goods.append((f"{home}item/{number}.html", space.join(filter(None, parts)), material))
    for number, (url, name, material) in enumerate(goods):
        values = f"100% {material}", words["brand"], "90 cm"
        specs = "".join(
            f"<tr><th>{label}</th><td>{value}</td></tr>"
            for label, value in zip(words["labels"], values, strict=True)
        )
        text = words["text"] + (words["aside"] if chance.random() < 0.15 else "")
        others = "".join(f"<li>{link(*good[:2])}</li>" for good in chance.sample(goods, 2))
        body = f"<p>¥{50 + number}</p><table>{specs}</table><p>{text}</p><ul>{others}</ul>"
        put(url, name, body, "product", number in silk)
    pages = range(0, count, 10)
    for start in pages:
        cards = "".join(f"<li>{link(*good[:2])} ¥99</li>" for good in goods[start : start + 10])
        more = link(f"{home}list?from={start + 10}", words["next"]) if start != pages[-1] else ""
        put(f"{home}list?from={start}", words["menu"][-1], f"<ul>{cards}</ul>{more}", "listing")
    put(home, words["menu"][0], link(f"{home}list?from=0", words["menu"][-1]), "other")
    return home


def sample_web(topic=SILK):
    from crawler.sample.web import build_web

    web = Web(topic)
    for url, page in build_web().files.items():
        if (truth := page.truth) and "/account/" not in url:
            wanted = truth.on_topic and truth.kind in ("product", "article")
            web.put_file(url, page.body, page.content_type, truth.kind, wanted)
    return web
