"""Items' attributes and raters' teams are stored, exported, imported again and undone."""

import pytest

from kappawatch.domain import limits
from tests.support.service import Client
from tests.support.uploads import undo, upload


def label(item, rater="ana", **attributes):
    return {"item": item, "rater": rater, "value": "yes", "item_attributes": attributes}


def attributes(service, project):
    return {each["item"]: each["item_attributes"] for each in service.all(f"{project}/labels")}


def teams(service, project):
    return {name: service.ok("PUT", f"{project}/raters/{name}", {})["team"] for name in ("ana", "ben")}


@pytest.mark.both_databases
def test_attributes_merge_survive_an_export_and_are_undone_one_by_one(service, project):
    service.post_labels(project, [label("a:1", language="en", batch=7.0, old=True), label("b", "ben")])
    service.tick("recompute")
    assert service.post_labels(project, [label("a:1", language=" ja ", old=None)]) == 0
    assert service.ok("GET", project)["stale"]
    assert attributes(service, project) == {"a:1": {"batch": "7", "language": "ja"}, "b": {}}
    service.ok("PUT", f"{project}/raters/ana", {"team": "acme "})

    copy = service.create_project("copy")
    service.post_labels(copy, [label("a:1", "ben", language="fr")])
    export = service.get(f"{project}/labels", params={"format": "csv"}).content
    reply = upload(service, copy, export)
    assert attributes(service, copy) == attributes(service, project)
    assert teams(service, copy) == {"ana": "acme", "ben": None}

    service.post_labels(copy, [label("a:1", "ben", source="web")])
    undo(service, copy, reply.json())
    assert attributes(service, copy) == {"a:1": {"language": "fr", "source": "web"}}
    service.ok("DELETE", copy)
    service.tick()


@pytest.mark.both_databases
def test_a_deleted_attribute_is_gone_from_items_slices_and_sources_and_no_undo_brings_it_back(service, project):
    service.post_labels(project, [label("a", mail="old@example.org", Mail="kept", language="en")])
    reply = upload(service, project, b"item,rater,label,mail\na,ben,yes,new@example.org\n", attribute="mail")
    source = f"{project}/sources/label-studio"
    service.ok("PUT", source, {"attribute_fields": ["mail", "language"]})
    service.tick("recompute")

    service.ok("DELETE", f"{project}/attributes/mail")
    service.tick("recompute")
    slices = service.get(f"{project}/slices", params={"format": "csv"}).content.decode("utf-8-sig").splitlines()
    assert sorted(line.split(",")[:2] for line in slices) == [
        ["Mail", "kept"],
        ["attribute", "value"],
        ["language", "en"],
    ]
    assert [each["attribute_fields"] for each in service.all(f"{project}/sources")] == [["language"]]
    undo(service, project, reply.json())
    assert attributes(service, project) == {"a": {"Mail": "kept", "language": "en"}}
    assert service.delete(f"{project}/attributes/misspelt").status_code == 404


def test_bad_attributes_are_refused_with_their_cause(service, project):
    causes = {"must be an object": ["ja"], "colon": {"a:b": 1}, '"tags", which must be': {"tags": ["x"]}}
    for cause, given in causes.items():
        reply = service.post(f"{project}/labels", json={"labels": [label("a") | {"item_attributes": given}]})
        assert reply.status_code == 422
        assert cause in reply.json()["detail"]
    one_each = [label(f"i{number}", **{f"a{number}": 1}) for number in range(limits.ATTRIBUTES + 1)]
    assert service.post(f"{project}/labels", json={"labels": one_each}).status_code == 413
    assert attributes(service, project) == {}


def test_a_codebook_sets_teams_which_an_undo_restores_and_an_ingest_token_cannot_change(service, project):
    service.ok("PUT", f"{project}/raters/ana", {"team": "old"})
    files = {
        "file": ("a.csv", "item,rater,value\n1,ana,x\n1,ben,y\n"),
        "codebook": ("codebook.toml", '[teams]\nacme = ["Ana", "nobody"]\nbolt = ["ben"]'),
    }
    with Client(service.address, service.ok("POST", f"{project}/tokens", {"role": "ingest"})["token"]) as ingest:
        assert ingest.post(f"{project}/imports", files=files).status_code == 403
    reply = service.post(f"{project}/imports", files=files).json()
    assert any('"nobody"' in note for note in reply["notes"])
    assert teams(service, project) == {"ana": "acme", "ben": "bolt"}
    undo(service, project, reply)
    assert teams(service, project) == {"ana": "old", "ben": None}
