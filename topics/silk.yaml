# The silk trade: fabric, yarn, scarves, bedding and clothing.
# Run `tussah check silk` after editing. Only `keywords` is required.

# Chinese and English either side of a bar. The site shows the reader's own.
title: 丝绸 | Silk

# Where the crawl starts. `sample` is a small built-in web on this computer.
# To crawl real sites, put their addresses in its place, one to a line:
#   - https://shop.example/
seeds:
  - sample

# What the topic is about. A word with a greater weight counts for more.
keywords:
  丝绸: 3
  真丝: 3
  桑蚕丝: 3
  silk: 3
  蚕丝: 2
  柞蚕丝: 2
  生丝: 2
  绸缎: 2
  素绉缎: 2
  双绉: 2
  香云纱: 2
  姆米: 2
  mulberry silk: 2
  charmeuse: 2
  momme: 2
  绢丝: 1
  厂丝: 1
  蚕茧: 1
  缫丝: 1
  电力纺: 1
  乔其: 1
  双宫: 1
  织锦: 1
  宋锦: 1
  crepe de chine: 1
  habotai: 1
  dupioni: 1
  tussah: 1
  sericulture: 1

# Look-alikes, which count against a page.
exclude:
  - 丝绸之路
  - 仿真丝
  - 仿丝绸
  - 冰丝
  - silk road
  - faux silk
  - imitation silk
  - artificial silk
  - silk screen

# Each line holds words that mean the same. A search for one finds the others.
synonyms:
  - [真丝, 丝绸, silk]
  - [桑蚕丝, mulberry silk]
  - [柞蚕丝, tussah, tussar]
  - [生丝, 厂丝, raw silk]
  - [绢丝, spun silk]
  - [素绉缎, charmeuse]
  - [双绉, crepe de chine]
  - [电力纺, habotai, habutai]
  - [乔其, 乔其纱, georgette]
  - [雪纺, chiffon]
  - [欧根纱, organza]
  - [双宫, dupioni, dupion]
  - [塔夫绸, taffeta]
  - [斜纹绸, twill]
  - [织锦, brocade]
  - [提花, jacquard]
  - [丝绒, velvet]
  - [香云纱, 莨绸, gambiered gauze]
  - [姆米, momme]
  - [面料, 布料, fabric]
  - [围巾, 丝巾, scarf, scarves]
  - [枕套, pillowcase]
  - [被子, duvet, quilt, comforter]
  - [睡衣, pyjamas, pajamas]
  - [眼罩, sleep mask, eye mask]
  - [衬衫, shirt, blouse]
  - [连衣裙, dress]
  - [旗袍, qipao, cheongsam]
  - [领带, necktie]
  - [纱线, yarn]
  - [氨纶, elastane, spandex]
  - [涤纶, 聚酯纤维, polyester]
  - [锦纶, 尼龙, nylon, polyamide]
  - [粘胶, 粘纤, viscose, rayon]

# More trade words that must not be cut in two.
dictionary: [重绉, 顺纡, 弹力缎, 桑波缎, 花罗, 杭罗, 云锦, 蜀锦, 坯绸, 练白, 门幅, 克重, 起订量]

# What to read from each product. `labels` are what shops call the field, `values` are the
# choices with the other words for each, and `facet: true` makes a filter on the site.
fields:
  category:
    title: 品类 | Category
    labels: [品类, 类别, 分类, 产品类别, 商品分类, category, product type]
    facet: true
    values:
      面料: [fabric, 布料, 坯绸, by the yard, by the metre]
      围巾: [scarves, scarf, 丝巾, 方巾, 披肩, shawl]
      床品: [bedding, 蚕丝被, 被子, 枕套, 四件套, 床单, pillowcase, duvet, quilt, comforter]
      服装: [clothing, 睡衣, 睡袍, 衬衫, 连衣裙, 旗袍, pyjamas, pajamas, robe, blouse, shirt, dress]
      配饰: [accessories, 领带, 眼罩, 发圈, necktie, sleep mask, eye mask, scrunchie]
      丝线: [yarn, 纱线, 生丝, 厂丝, 绣线, embroidery thread]
  material:
    title: 材质 | Material
    labels: [材质, 成分, 成份, 面料, 面料成分, 原料, 填充物, material, composition, fabric, fibre, fiber, content]
    facet: true
    values:
      桑蚕丝: [mulberry silk, 家蚕丝]
      柞蚕丝: [tussah silk, tussah, tussar, wild silk]
      绢丝: [spun silk, 绢纺]
      丝棉: [silk cotton, 丝棉混纺, cotton silk]
      丝毛: [silk wool, 丝毛混纺, wool silk]
      丝麻: [silk linen, 丝麻混纺, linen silk]
  weave:
    title: 织法 | Weave
    labels: [织法, 组织, 织物组织, 品种, 绸类, weave, fabric type]
    facet: true
    values:
      素绉缎: [charmeuse, crepe satin]
      双绉: [crepe de chine]
      电力纺: [habotai, habutai]
      乔其: [georgette, 乔其纱]
      雪纺: [chiffon]
      欧根纱: [organza]
      斜纹绸: [twill, 斜纹]
      双宫: [dupioni, dupion, 双宫绸]
      塔夫绸: [taffeta]
      提花: [jacquard]
      织锦: [brocade, 织锦缎, 宋锦, 云锦, 蜀锦]
      丝绒: [velvet]
      香云纱: [gambiered gauze, 莨绸]
  momme:
    title: 姆米 | Momme
    labels: [姆米, 姆米数, 厚度, momme, momme weight, silk weight]
    unit: momme
    unit_names: [姆米, 姆, mm, m/m]
    facet: true
  width:
    title: 门幅 | Width
    labels: [门幅, 幅宽, 宽幅, width, fabric width]
    unit: cm
    facet: true
  colour:
    title: 颜色 | Colour
    labels: [颜色, 色彩, 颜色分类, 花色, colour, color]
    facet: true
    values:
      白色: [white, 本白, 米白, 象牙白, ivory]
      黑色: [black]
      灰色: [grey, 银灰, gray, silver]
      红色: [red, 酒红, 大红, burgundy, crimson]
      粉色: [pink, 粉红, 藕粉, blush]
      黄色: [yellow, 姜黄, 金色, gold]
      香槟色: [champagne, 香槟]
      绿色: [green, 墨绿, 豆绿, emerald, sage]
      蓝色: [blue, 藏青, 宝蓝, 雾蓝, navy]
      紫色: [purple, 丁香紫, lilac, lavender]
      棕色: [brown, 咖啡色, 驼色]
  origin:
    title: 产地 | Origin
    labels: [产地, 原产地, 货源地, origin, made in, place of origin, country of origin]
    facet: true
    values:
      杭州: [Hangzhou]
      苏州: [Suzhou, 吴江, 盛泽]
      湖州: [Huzhou]
      嘉兴: [Jiaxing, 桐乡, 海宁]
      南充: [Nanchong]
      丹东: [Dandong]
      佛山: [Foshan, 顺德]
      广西: [Guangxi, 宜州]
      印度: [India]
      泰国: [Thailand]
      意大利: [Italy, Como]

# Prices are compared in this currency. A rate is what one of the other currency is worth in it.
# Keep the rates up to date.
prices:
  currency: CNY
  rates: {USD: 7.1, EUR: 7.8, GBP: 9.2}

# Without `allow`, the crawl may follow links to any public site.
scope:
  # allow: [shop.example]
  deny: ["*/cart", "*/checkout", "*/login"]
  types: [html]

crawl:
  max_pages: 5000  # in one run
  delay: 1  # seconds between two requests to one site
