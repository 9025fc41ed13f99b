"""Puts the sample web together: seven sites, and the links between them.

The portal links to four shops and a travel agent. The workshop is an island, which only
the travel agent's off-topic pages lead to.
"""

from dataclasses import dataclass
from functools import cache
from random import Random

from crawler.sample import shops
from crawler.sample.goods import Good, Maker
from crawler.sample.habits import controls
from crawler.sample.reading import article, articles, load_texts, tours
from crawler.sample.site import SampleCard, SamplePage, SampleSite, Truth, card_list, link
from tussah_core.topic.sample import SAMPLE_HOSTS


@dataclass(frozen=True)
class SampleWeb:
    # Everything that is served, by URL.
    files: dict[str, SamplePage]

    @property
    def truth(self) -> dict[str, Truth]:
        """What is true of each HTML page, by URL."""
        return {url: page.truth for url, page in self.files.items() if page.truth}


@cache
def build_web(seed: int = 1) -> SampleWeb:
    """The same seed gives the same web, byte for byte."""
    return _Builder(Random(seed)).build()


class _Builder:
    def __init__(self, chance: Random) -> None:
        self.chance = chance
        self.make = Maker(chance).make
        self.texts = load_texts()

    def build(self) -> SampleWeb:
        hosts = iter(SAMPLE_HOSTS)
        portal = SampleSite(
            next(hosts), "经纬纺织网", "#24527a", {"/silk/": "丝绸", "/news/": "行业资讯"}
        )
        guides = articles(portal, "/silk/{}.html", self.texts["silk"], True)
        cloth = self.make("锦澜", "mulberry", ["fabric"] * 26, colours=2)
        gifts = ["scarf", "scarf", "pillowcase", "pyjamas", "blouse", "dress", "necktie", "mask"]
        finished = self.make("桑间", "mulberry", [*gifts, "duvet"] * 3, colours=3)
        resold = self.chance.sample(cloth, 10) + self.chance.sample(finished, 6)
        island = self.workshop(next(hosts), guides)
        listed = {
            "真丝面料、桑蚕丝纱线批发": self.wholesaler(next(hosts), cloth),
            "真丝围巾、睡衣和蚕丝被": self.boutique(next(hosts), finished),
            "Silk fabric by the yard": self.exporter(next(hosts)),
            "各类面料现货供应": self.marketplace(next(hosts), resold, guides),
            "出差与旅游线路": self.travel_agent(next(hosts), island),
        }
        news = articles(portal, "/news/{}.html", self.texts["other"], False)
        portal.listing("/silk/", "丝绸知识", guides)
        portal.listing("/news/", "行业资讯", news)
        entries = [
            f"<li>{link(site.url(), site.name)}：{about}</li>" for about, site in listed.items()
        ]
        directory = f"<h3>商家名录</h3><ul>{''.join(entries)}</ul><h3>最新文章</h3>"
        portal.listing("/", "丝绸与纺织行业门户", guides[:5] + news[:2], directory)
        sites = [portal, island, *listed.values()]
        return SampleWeb({url: page for site in sites for url, page in site.files.items()})

    def shelves(
        self,
        site: SampleSite,
        title: str,
        shelves: dict[str, list[SampleCard]],
        *,
        has_views: bool = False,
    ) -> None:
        """A listing for each entry of the menu, and a home page with the first few of each."""
        for path, cards in shelves.items():
            intro = controls(site, path, site.menu[path], cards) if has_views else ""
            site.listing(path, site.menu[path], cards, intro)
        shown = [card for cards in shelves.values() for card in cards[:4] if card.image]
        site.listing("/", title, shown[:12])

    def repost(self, site: SampleSite, guides: list[SampleCard], count: int) -> list[SampleCard]:
        chosen = self.chance.sample(list(zip(self.texts["silk"], guides, strict=True)), count)
        return [
            article(site, f"/read/{number}", text, True, original.url)
            for number, (text, original) in enumerate(chosen, 1)
        ]

    def wholesaler(self, host: str, cloth: list[Good]) -> SampleSite:
        menu = {"/mianliao.asp": "真丝面料", "/shaxian.asp": "桑蚕丝纱线"}
        site = SampleSite(host, "锦澜绸业", "#8c1c24", menu, charset="gbk", logo_tag="h1")
        yarn = self.make("锦澜", "mulberry", ["yarn"] * 6)
        cards = shops.stock(site, "/show.asp?id={}", shops.wholesaler, cloth + yarn, self.chance)
        shelves = {"/mianliao.asp": cards[: len(cloth)], "/shaxian.asp": cards[len(cloth) :]}
        self.shelves(site, "丝绸厂家直销", shelves)
        return site

    def boutique(self, host: str, finished: list[Good]) -> SampleSite:
        menu = {"/c/accessories": "围巾配饰", "/c/clothing": "真丝服装", "/c/bedding": "蚕丝床品"}
        site = SampleSite(host, "桑间生活", "#7a4a68", menu | {"/c/cotton": "纯棉系列"})
        cotton = self.make("桑间", "cotton", ["pyjamas", "pillowcase", "blouse"] * 3)
        goods = [
            [good for good in finished if good.item in items]
            for items in (
                ("scarf", "necktie", "mask"),
                ("pyjamas", "blouse", "dress"),
                ("pillowcase", "duvet"),
            )
        ]
        shelves = {
            path: shops.stock(site, "/item/{}.html", shops.boutique, shelf, self.chance)
            for path, shelf in zip(site.menu, [*goods, cotton], strict=True)
        }
        self.shelves(site, "本季新品", shelves, has_views=True)
        return site

    def exporter(self, host: str) -> SampleSite:
        menu = {"/fabric": "Silk fabric", "/gifts": "Silk gifts", "/journal": "Journal"}
        site = SampleSite(host, "Leaf and Loom", "#2f5d50", menu, language="en")
        cloth = self.make(site.name, "mulberry", ["fabric"] * 16, colours=2)
        cloth += self.make(site.name, "polyester", ["fabric"] * 3)
        gifts = self.make(site.name, "mulberry", ["scarf", "pillowcase", "mask", "dress"] * 3)
        shelves = {
            path: shops.stock(site, "/products/{}", shops.exporter, goods, self.chance)
            for path, goods in (("/fabric", cloth), ("/gifts", gifts))
        }
        shelves["/journal"] = articles(site, "/journal/{}", self.texts["english"], True)
        self.shelves(site, "Mulberry silk by the yard", shelves)
        return site

    def marketplace(self, host: str, resold: list[Good], guides: list[SampleCard]) -> SampleSite:
        menu = {"/sell/1/": "真丝", "/sell/2/": "仿真丝", "/sell/3/": "棉布", "/read/": "采购课堂"}
        site = SampleSite(host, "百布集市", "#a8500f", menu, scripted=True)
        goods = {
            "/sell/1/": resold,
            "/sell/2/": self.make(
                "百布", "polyester", ["fabric", "fabric", "scarf", "pyjamas"] * 5
            ),
            "/sell/3/": self.make("百布", "cotton", ["fabric"] * 14),
        }
        shelves = {
            path: shops.stock(site, "/offer/{}.htm", shops.marketplace, shelf, self.chance)
            for path, shelf in goods.items()
        }
        self.shelves(site, "今日供应", shelves | {"/read/": self.repost(site, guides, 3)})
        return site

    def workshop(self, host: str, guides: list[SampleCard]) -> SampleSite:
        site = SampleSite(
            host, "柞林工坊", "#6b5a2e", {"/goods/": "柞蚕丝制品", "/read/": "蚕丝知识"}
        )
        goods = self.make("柞林", "tussah", ["fabric", "fabric", "duvet", "scarf", "yarn"] * 4)
        cards = shops.stock(site, "/goods/{}", shops.workshop, goods, self.chance)
        shelves = {"/goods/": cards, "/read/": self.repost(site, guides, 2)}
        self.shelves(site, "山里的柞蚕丝", shelves)
        return site

    def travel_agent(self, host: str, island: SampleSite) -> SampleSite:
        site = SampleSite(host, "远山旅行", "#1d6b7a", {"/tours": "西北线路"})
        offered = tours(site, self.texts["stops"], self.chance)
        site.listing("/tours", "丝绸之路旅游线路", offered)
        text = (
            "丹东周末两日游\n第一天沿鸭绿江散步，看断桥，登虎山长城，晚上吃黄蚬子。\n"
            "第二天去凤凰山，山路较陡，要穿防滑的鞋。回程经过村里的"
            f"{link(island.url(), '柞蚕丝工坊')}，可以歇脚喝茶，再乘傍晚的火车返回。"
        )
        notes = f"<h3>游记</h3>{card_list([article(site, '/notes/1', text, False)])}<h3>线路</h3>"
        site.listing("/", "当季推荐", offered[:6], notes)
        return site
