import json
from contextlib import closing

from index.collection import Collection
from index.exchange.importing import import_file
from index.exchange.refilling import refill_imported


def test_derived_fields_follow_the_topic_and_stated_ones_stay(home):
    def topic(**values):
        fields = {"colour": {"values": values}}
        home.topic_path("trial").write_text(json.dumps({"keywords": ["cloth"], "fields": fields}))
        return home.topic("trial")

    topic(red=["ruby"], blue=["navy"])
    file = home.root / "list.csv"
    file.write_text("name,fields.colour\nruby twill,\nruby satin,blue\nnavy crepe,\n")
    with closing(Collection(home, "trial")) as collection:
        import_file(collection, file)
        refill_imported(collection.database, topic(crimson=["ruby"]))
        colours = [record.fields.get("colour") for record in collection.records.where()]
    assert colours == [["crimson"], ["blue"], None]
