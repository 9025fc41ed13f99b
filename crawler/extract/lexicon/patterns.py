"""What shops write, in many languages. Every pattern is for lower-case text."""

import re

from tussah_core.trade.units import any_word


def _phrases(*lines: str) -> str:
    return any_word(phrase.strip() for line in lines for phrase in line.split(","))


PRICE_LABEL = re.compile(
    r"(?:(?<![评評降比])[价價]\s?[格钱錢]?(?:区间|范围)?|値段|価格|가격|판매가|ราคา|السعر|"
    + _phrases(
        "price,prices,preis,prix,prezzo,precio,precios,preço,prijs,pris,hinta,cena,cijena,kaina",
        "hind,ár,preț,pret,fiyat,harga,giá,цена,ціна,τιμή,now,only,sale,fob",
    )
    + r")(?: ?\([^()]{1,12}\))?[ :]*(?:from|ab|desde|от)? ?$"
)
SALE_LABEL = re.compile(
    r"(?:促[销銷]|[优優]惠|特|[现現]|活[动動]|折扣|折后|秒杀|抢购|团购|[售卖])[价價]|"
    r"\b(?:sale|now|our|special|deal|offer|your|current)\b"
)
# What may stand before a price without saying that it is something else's.
FROM = re.compile(r"\b(?:from|ab|desde|od|от|da|dès|de|por|vanaf|to|at|as|for)\W*$|[仅僅只低约約]")
# Labels of a price that gives way to a lower one after it.
LIST_LABEL = re.compile(
    r"(?:定|零售|官方|指导|[标標]|一般|正)[价價]|定価|정가|"
    r"\b(?:reg|regular|normal|standard|m\.?r\.?p)\b|^de:"
)
# Labels of a price that buyers pay only when the page shows no other.
LESSER_LABEL = re.compile(
    r"(?:定|指导|参考|拿样|样品|[会會][员員]|plus|vip)[价價]格?[ :]*$|"
    r"\b(?:regular|approx|used|member|gebraucht|occasion|usato|unit price|excl|"
    r"ex\.? (?:vat|tax|gst)|(?:bez|brez|без) (?:dph|ddv|pdv|pvn|ндс)|netto|sin iva|hors taxe)"
)
BEFORE_TAX = re.compile(
    r"[ (*]*(?:ex(?:cl|cluding|kl|c)?\.? ?(?:vat|tax|gst|btw|mwst|moms)|\+ ?(?:vat|iva|gst)|ht\b|"
    r"netto|zzgl\. (?:\d+ ?% )?(?:mwst|ust)|bez dph|sin iva|[不未]含?[税稅]|税抜)"
)
# An amount that stands in for a price: masked until the launch, or all nines.
PLACEHOLDER = re.compile(r"\D*(?:\d+\?[?\d.]|\d\*\*|9{7,}(?!\d))")
FORMER_LABEL = re.compile(
    r"(?:consigliato|conseillé|recomendado|anterior|antes|ancien prix|au lieu de|unverb|ehem|"
    r"vorher|původní|pôvodná|adviesprijs|старая цена|通常価格|risparmi|économi|sparen|ahorr|"
    r"spedizione|livraison|versand|envío|doprava|доставка|送料|you save|sold by|ships from|"
    r"arrives|returns?|list price|rrp|msrp|"
    r"retail price|valued? at|worth|payments? of|instal+ments? of|\d ?x(?: de)?|"
    r"orders? (?:of|over)|\borders(?= $)|"
    r"spend|up to|extra|subtotal|total|coupon|月供|首付|保证金|注册资[本金]|红包|"
    r"补贴|[每分]期|月付|配送费|服务费|安装费|押金|[销营]售?业?额|保障|延保|加[购購]|立享|返[现利]|回饋|折抵|"
    r"希望小売|소비자가|배송비|reduced from|\bemi\b|\bearn|gift wrap|"
    r"protection|grundpreis|экономия)"
    r"[^\d]{0,14}$|\+ ?$|"
    # The lowest price of the last month, which shops in the EU must show during a sale.
    r"\b30[ -](?:day|tage|dni|dn[ůí]|jours|giorni|días|dias|dagen|dagar)[^\d]{0,30}$"
)
NOT_PRICE_AFTER = re.compile(
    r" ?(?:off\b|shipping|delivery|postage|(?:de |di )?(?:versand|livraison|spedizione|envío)|"
    r"discount|coupon|cash ?back|credit|gift card|value\b|million|billion|trillion|bn\b|"
    r"(?:/ ?|per |a )(?:mo|month|week|monat|mois|mese?)\b|/ ?[月期]|起? ?[x×*] ?\d+ ?期|"
    r"(?:purchase|or more|in rewards)\b|"
    r"包邮|免[运邮]|以[上下]|[优代现京]?[惠金]?券|红包|运费|起送)"
)

BUY = re.compile(
    r"(?:加入|放入|加到|添加到|放进)(?:[购購]物[车車袋篮]|进货[单车]|采购车)|(?:立即|立刻|马上|直接|我要|一键|在线)"
    r"(?:[购購][买買]|[订訂][购購]|[抢搶][购購]|下单)|^[购購][买買]$|カートに(?:入れる|追加)|"
    r"장바구니 담기|구매하기|"
    + _phrases(
        "add to cart,add to basket,add to bag,add to trolley,add to shopping,buy now,buy it now",
        "order now,start order,pre-order,place bid,in den warenkorb,in den einkaufswagen",
        "jetzt kaufen,ajouter au panier,acheter,aggiungi al carrello,acquista,añadir al carrito",
        "añadir a la cesta,agregar al carr,agregar al carrito,agregar al carro,comprar,"
        "adicionar ao",
        "in winkelwagen,in winkelmand,do koszyka,do košíku,do košíka,v košarico,u košaricu,koupit",
        "kúpiť,kosárba,adaugă în coș,sepete ekle,в корзину,купить,купити,до кошика,į krepšelį",
        "pievienot grozam,ielikt grozā,lisa ostukorvi,lisää ostoskoriin,lägg i varukorg,læg i kurv",
        "legg i handlekurv,thêm vào giỏ,tambah ke keranjang,أضف إلى,הוסף לסל,στο καλάθι",
    )
)
ENQUIRE = re.compile(
    r"(?:立即|在线|我要|点此|马上|产品|一键|发送)(?:[询詢][价價盘]|咨询|订货)|询底价|获取(?:底价|报价)|联系(?:供应商|卖家|商家)|"
    r"在线留言|contact now|"
    r"(?:申请|免费|索取)[拿取]?样|request (?:a )?(?:quote|sample)|"
    r"get (?:a |latest |best )(?:quote|price)|"
    r"(?:send|make an?) [ei]nquiry|[ei]nquir[ey] now|contact supplier|where to buy|"
    r"find a (?:retailer|dealer|stockist)|到货通知|notify me|enrol+ (?:now|today)"
)
# What a maker's catalogue writes on a product's page, which has no price or button.
CATALOGUE = re.compile(
    r"(?:[产產]品(?:名[称稱]|型[号號]|[编編][号號]|[类類][别別])|[上下]一[个個款]?[产產]品) ?[:：]"
)
RESTOCK = re.compile(
    r"^(?:到[货貨]|[货貨]到|[补補][货貨])(?:通知|提醒)|"
    r"^(?:notify|e-?mail) me\b.{0,12}(?:available|in stock)"
)
DETAILS = re.compile(
    r"(?:[商产產]品|宝贝|[规規]格|技术|[详詳][细細])(?:[详詳]情|介[绍紹]|描述|简介|[参參][数數]|[说說]明|[规規]格|属性|信息|特[点色])|"
    r"description|参数配置|"
    r"(?:product|item) (?:details?|description|information|features|specifics)|"
    r"about this (?:item|product|game)|specifications?|tech(?:nical)? (?:specs|details|data)|specs|"
    r"produkt(?:details|beschreibung)|technische daten|caractéristiques|fiche technique|"
    r"especificaciones|scheda tecnica|характеристики|system requirements|what.s in the box"
)
SOLD_OUT = re.compile(
    r"[无無缺断][货貨]|售[罄完]|[卖賣][完光]|[抢搶]光|已下[架柜]|已停[产售]|[库庫]存不足|[补補][货貨]中|在庫(?:切れ|なし)|売り切れ|품절|"
    + _phrases(
        "out of stock,out-of-stock,sold out,no stock",
        "no longer available,not in stock,discontinued,listing has ended",
        "listing was ended,nicht verfügbar,ausverkauft,nicht auf lager,nicht lieferbar,épuisé",
        "indisponible,rupture de stock,plus disponible,esaurito",
        "non disponibile,non disponible,agotado,não disponível,not available,unavailable",
        "no disponible,sin stock,esgotado,indisponível,uitverkocht,niet op voorraad,niet leverbaar",
        "niedostępny,brak w magazynie,vyprodáno,vypredané,není skladem,nie je skladom,nedostupné",
        "ni na zalogi,elfogyott,stoc epuizat,tükendi,stokta yok,нет в наличии,немає в наявності",
        "slut i lager,slutsåld,udsolgt,utsolgt,loppuunmyyty,nav pieejams,hết hàng,stok habis",
    )
)
NO_STOCK_LABELLED = re.compile(
    rf"^(?:[库庫]存(?:状[态况]|数量)?|availability|stock|verfügbarkeit|disponibilit[éà]|"
    rf"наличие) ?[:：] ?"
    rf"(?:0(?![\d.,])|{SOLD_OUT.pattern})"
)
# These hold the words for "sold out" and say something else.
NOT_SOLD_OUT = re.compile(
    r"\b(?:if|when|almost|nearly|imag\w+|immagine|video|bild|pick ?up|delivery|shipping|lists?|"
    r"stores?|size|colou?r)\b|[如若]|即[止将]|[为為]止"
)
IN_STOCK = re.compile(
    r"[有现現][货貨]|[库庫]存充足|[库庫]存:? ?[1-9]|在庫あり|"
    + _phrases(
        "in stock,available from,disponibile,disponible,erhältlich,verfügbar,auf lager,lieferbar,"
        "en stock,disponibilità immediata,em stock,em estoque",
        "op voorraad,skladem,skladom,na zalogi,raktáron,în stoc,в наличии,i lager,på lager",
    )
)

BRAND_LABEL = re.compile(
    r"(?:[商产產]品)?品牌(?:名称)?|ブランド|브랜드|brand(?: name)?|marke|marque|marca|merk|marka|"
    r"značka|бренд|"
    r"manufacturer|hersteller|fabricante?|výrob(?:ca|ce)|producent|производитель"
)
# Labels that describe goods, as those of an encyclopedia's fact box do not.
GOODS_LABEL = re.compile(
    r"(?:[商产產]品|面料)?(?:等[级級]|用途|容量|功率|克重|[门門]幅|幅[宽寬]|[规規]格|材[质質料]|成[分份]|[产產]地|[颜顏]色|尺[寸码]|重量|毛重|净含量|包[装裝]|保质期|"
    r"供[货应]总?量|(?:最小)?起[订批]量?|发货期限?)|materials?|composition|colou?r|size|dimensions|packaging|"
    r"warranty|moq|(?:place of )?origin|"
    r"supply ability|lead time|payment terms"
)
# Labels of the shop's terms and controls, which say nothing of the goods.
NOT_A_SPEC = re.compile(
    r"[价價]格?$|^(?:[购購][买買])?[数數]量$|[运運][费費]|配送|送至|促[销銷]|[优優]惠|分享|[电電][话話]|手机号|[传傳]真|邮箱|[联聯][系絡]|"
    r"[当目]前位置|[所现]在的?位置|您的位置|^[点點][击擊]|^[浏瀏][览覽](?!器)|人[气氣]|"
    r"(?:发布|更新|添加|加入)(?:时间|日期)|"
    r"[评評][价價论論分]|提示|[声聲]明|^注意?$|^(?:项目|参数|序号)$|"
    r"^请|^已?[选選][择擇]?|^[上下]一|^服务$|^支持$|验证码|密码|搜索|节省|网友|咨询|回复|^qq$|^微信$|"
    r"\b(?:price|preis|prix|prezzo|precio|cena|quantity|qty|shipping|delivery|share|tel|phone|fax|"
    r"e-?mail|total|subtotal|you save|reviews?|ratings?|stars?|https?|note|select|choose|"
    r"postage|livraison|spedizione|versand|envío|sterne?|étoiles?|stell[ae]|estrellas?|"
    r"password)\b|^[qa]$"
)
# What a shop adds to a product's title for search engines.
SELLING_TITLE = re.compile(r"[价價]格|报价|参数|批发|^供应|^buy |\bkaufen\b|купить|\bfor sale\b")
# The controls of a list.
SORTING = re.compile(
    r"^(?:默认|[综綜]合)?排序(?:方式)?[:：]?$|[综綜]合排序|按.{2,3}排序|"
    r"共 ?\d+ ?[件个款](?:相关)?[商产]品|\b(?:sort(?:ed)? by|sort:|refine by|filter by|"
    r"sortieren|trier par|"
    r"ordenar por|ordina per|price:? low to high|\d+ (?:results|products|items)$|showing \d)"
)
