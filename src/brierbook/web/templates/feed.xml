<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>urn:{{ origin.replace("/", ":") }}</id>
<title>{{ visit.preferences.name }}</title>
<updated>{{ updated.isoformat() }}</updated>
<author><name>{{ visit.preferences.name }}</name></author>
<link href="{{ visit.base }}/"/>
<link rel="self" href="{{ visit.base }}/feed.atom"/>
{% for event in events if event.position in about %}
{% set q = about[event.position] %}
<entry>
<id>urn:{{ origin.replace("/", ":") }}:{{ event.position }}</id>
<title>{% if event.kind != "question" %}{{ event.kind | capitalize }}{% if event.kind in ("resolution", "correction") %} ({{ event.value.outcome }}){% endif %}: {% endif %}{{ q.title }}</title>
<updated>{{ event.recorded_at.isoformat() }}</updated>
<link href="{{ visit.base }}/questions/{{ q.position }}"/>
<summary>{{ (q.criteria or q.title) | truncate(1000) | lines }}</summary>
</entry>
{% endfor %}
</feed>
