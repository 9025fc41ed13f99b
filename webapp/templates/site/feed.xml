<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ site.language }}">
  <id>{{ id }}</id>
  <title>{{ site.title }}{% for term in terms if term %} · {{ term }}{% endfor %}</title>
  <subtitle>{{ _("New products and price drops") }}{% if site.is_sample %} · {{ _("Sample data") }}{% endif %}</subtitle>
  <updated>{{ stamp(updated) }}</updated>
  <author><name>{{ site.title }}</name></author>
  <link rel="self" href="{{ origin }}{{ links.feed }}"/>
  <link rel="alternate" type="text/html" href="{{ origin }}{{ links.at('') }}"/>
  {% for entry in entries %}
  {% set card = entry.card %}
  <entry>
    <id>{{ entry.id }}</id>
    <title type="text">{{ entry.title }}</title>
    <updated>{{ stamp(entry.time) }}</updated>
    <link rel="alternate" type="text/html" href="{{ origin }}{{ card.href }}"/>
    <summary type="text">{{ ([card.quote.price ~ card.quote.per, card.quote.beside, card.quote.note, card.tax, card.options] + card.tags + [card.seller])|select|join(" · ") }}</summary>
  </entry>
  {% endfor %}
</feed>
