# Rolling bearings for machinery.
# Run `tussah check bearings` after editing. Only `keywords` is required.

title: 轴承 | Bearings

# This topic has no seeds yet. Add the addresses where its crawl should start, one to a line,
# then run `scrapy crawl bearings`.
seeds:
  # - https://shop.example/

keywords:
  轴承: 3
  bearing: 2
  ball bearing: 3
  roller bearing: 3
  深沟球: 2
  圆锥滚子: 2
  调心滚子: 2
  角接触: 1
  滚针: 1
  保持架: 1
  游隙: 1
  pillow block: 1

exclude: [load-bearing wall, interest-bearing, compass bearing, ring bearer]

synonyms:
  - [轴承, bearing]
  - [深沟球, deep groove]
  - [圆锥滚子, tapered roller]
  - [调心滚子, spherical roller]
  - [角接触, angular contact]
  - [滚针, needle roller]
  - [推力, thrust]
  - [不锈钢, stainless steel]

fields:
  type:
    title: 类型 | Type
    labels: [类型, 轴承类型, type, bearing type]
    facet: true
    values:
      深沟球: [deep groove]
      角接触: [angular contact]
      圆锥滚子: [tapered roller]
      圆柱滚子: [cylindrical roller]
      调心滚子: [spherical roller]
      滚针: [needle roller]
      推力: [thrust]
  bore:
    title: 内径 | Bore
    labels: [内径, bore, bore diameter, inner diameter, inside diameter]
    unit: mm
    facet: true
  outer_diameter:
    title: 外径 | Outer diameter
    labels: [外径, outer diameter, outside diameter]
    unit: mm
    facet: true
  width:
    title: 宽度 | Width
    labels: [宽度, 厚度, width]
    unit: mm
  material:
    title: 材质 | Material
    labels: [材质, 材料, material]
    facet: true
    values:
      轴承钢: [chrome steel, 铬钢, GCr15]
      不锈钢: [stainless steel]
      陶瓷: [ceramic]

prices:
  currency: CNY
  rates: {USD: 7.1, EUR: 7.8}
