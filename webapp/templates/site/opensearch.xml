<?xml version="1.0" encoding="utf-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>{{ site.title[:16] }}</ShortName>
  <Description>{{ _("Search %(topic)s", topic=site.title) }}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image type="image/svg+xml">{{ origin }}{{ asset("icon.svg") }}</Image>
  <Url type="text/html" template="{{ origin }}{{ site.url }}?q={searchTerms}"/>
  <Url type="application/atom+xml" template="{{ origin }}{{ site.url }}feed.atom?q={searchTerms}"/>
  <Url type="application/x-suggestions+json" template="{{ origin }}{{ site.url }}suggestions.json?q={searchTerms}"/>
</OpenSearchDescription>
