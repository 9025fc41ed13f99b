from decimal import Decimal

from index.record import Record

STORY = """桑蚕丝面料柔软光滑，但是比较娇贵，日常清洗需要格外留心。
洗涤时水温不要超过30度，选用中性洗涤剂，轻轻按压，切忌用力搓揉或者拧绞。
深色衣物容易掉色，应当与浅色衣物分开，浸泡时间控制在10分钟以内。
晾晒要选择阴凉通风的地方，反面朝外，避免阳光直射，否则纤维会发脆变黄。
熨烫之前先垫上一层湿布，温度调到低档，顺着纹路慢慢移动熨斗。
收纳的时候保持干燥，不要放樟脑丸，最好用棉布袋包好再挂进衣柜。
只要养护得当，一件好的真丝衣物可以陪伴主人很多年，越穿越有光泽。"""

ENGLISH = """Green tea is picked in early spring, while the buds are still tender.
Within hours the leaves are heated in a wide iron pan, which stops them from turning brown.
The maker then presses and turns them by hand until they lie flat and smell of chestnuts.
Water that has just boiled would scald them, so let it cool to about 80 degrees first.
A good leaf gives three infusions, and many drinkers think the second one is the finest.
Keep what is left in a sealed tin, away from light, heat and anything with a strong smell."""


def article(id, text=STORY, name="真丝衣物的清洗与保养", site=None):
    return Record(id, f"http://{site or id}.example/{id}", "article", name, text)


def product(id, site="shop", **changes):
    values = {
        "url": f"http://{site}.example/{id}",
        "name": "16姆米真丝素绉缎 白色",
        "text": STORY,
        "price": Decimal(88),
        "specs": {"门幅": "114cm", "成分": "桑蚕丝"},
    }
    return Record(id, **values | changes)
