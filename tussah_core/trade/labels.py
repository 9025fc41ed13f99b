"""The labels of a product's codes, in its specs or at the head of a price list."""

import re

from tussah_core.text.han import HAN

SKU_LABEL = re.compile(
    r"[货貨][号號]|(?:[商产產货]品|物料)?(?:[编編][号號码碼]|[货貨][号號]|代码)|款号|品番|商品(?:番号|コード)|상품코드|"
    r"sku(?: ?(?:#|no|number|code|id))?|asin|ref|réf|référence(?: produit)?|referencia|referência|"
    r"(?:\w+ )?(?:item|product|article|art|stock|style|catalog(?:ue)?|cat)\.?[ -]?(?:#|no|nr|"
    r"number|code|id)|"
    r"(?:artikel|bestell|produkt|vare)-?(?:nummer|nr)|artikelnr|tuotenumero|cikkszám|"
    r"šifra(?: \w+)?|артикул|"
    r"(?:code|codice|código|cod|cód|kód|kod|код|id)\.?(?: (?:de|del|do))?"
    r"(?: (?:produ\w+|prodotto|arti\w+|artículo|товара|zboží|tovaru))?|"
    r"(?:produkta|preces|prekės|ürün) kod\w+"
)
MODEL_LABEL = re.compile(
    r"(?:[商产產]品)?型[号號]|mpn|(?:item )?model(?: (?:no|number|#))?|part (?:no|number|#)|"
    r"modell|modèle|modelo"
)
TRIM = " :：*•·-–\u200e\u200f\u200b"
HAN_GAP = re.compile(rf" (?<=[{HAN}] )(?=[{HAN}])")  # Labels are spaced out to line up.


def label_key(label: str) -> str:
    """A label as the patterns for labels expect it."""
    return HAN_GAP.sub("", label).lower().strip(TRIM + ".")
