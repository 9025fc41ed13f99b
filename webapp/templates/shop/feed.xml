<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ front.language }}">
  <id>{{ id }}</id>
  <title>{{ front.title }}{% for term in terms if term %} · {{ term }}{% endfor %}</title>
  <subtitle>{{ _("New products and price drops") }}{% if front.is_sample %} · {{ _("Sample data") }}{% endif %}</subtitle>
  <updated>{{ stamp(updated) }}</updated>
  <author><name>{{ front.title }}</name></author>
  <link rel="self" href="{{ origin }}{{ links.feed(front.language) }}"/>
  <link rel="alternate" type="text/html" href="{{ origin }}{{ links.at('') }}"/>
  {% for entry in entries %}
  {% set card = entry.card %}
  <entry>
    <id>{{ entry.id }}</id>
    <title type="text">{{ entry.title }}</title>
    <updated>{{ stamp(entry.time) }}</updated>
    <link rel="alternate" type="text/html" href="{{ origin }}{{ card.href }}"/>
    <summary type="text">{{ ([card.price and card.price ~ card.per] + card.tags + [card.record.site])|select|join(" · ") }}</summary>
  </entry>
  {% endfor %}
</feed>
