"""Categories that are merged for scoring."""

import html
import re

import pytest

from kappawatch.domain.declaration import Declaration
from kappawatch.domain.merges import Merger, joining
from tests.support.data import Team, oracle_alpha


def press(admin, project, page):
    address = re.search(rf'action="([^"]*/settings/{page}\?[^"]*)"', admin.read(project))[1]
    admin.submit(html.unescape(address))


@pytest.mark.parametrize("categories", [None, Team.CATEGORIES[:3]])
def test_merging_gives_the_alpha_that_was_promised_and_changes_no_label(service, admin, project, categories):
    service.ok("PUT", f"{project}/questions/label", {"categories": categories})
    labels = Team(3).label(200, 0.5)

    def given():
        return [
            [x["value"] for x in service.all(f"{project}/labels")],
            [x["majority"] for x in service.all(f"{project}/majority")],
        ]

    before, as_given = service.score(project, labels), given()
    first = service.all(f"{project}/confusions")[0]
    press(admin, project, "merge")
    merged = service.score(project)
    as_one = [x | {"value": first["a"]} if x["value"] == first["b"] else x for x in labels]
    assert merged["krippendorff_alpha"]["value"] == pytest.approx(oracle_alpha(as_one))
    assert merged["krippendorff_alpha"]["value"] == pytest.approx(first["alpha_if_merged"])
    assert any("merged for scoring" in note for note in merged["notes"])
    name = f"{first['a']} or {first['b']}"
    assert {row["category"] for row in service.all(f"{project}/categories")} == {name, "neutral"}
    assert service.all(f"{project}/disagreements", category=name)
    assert given() == as_given

    press(admin, project, "unmerge")
    assert service.score(project) | {"computed_at": None} == before | {"computed_at": None}


def test_a_merge_that_could_do_nothing_or_mislead_is_refused(service, project):
    path = f"{project}/questions/label"
    service.ok("PUT", path, {"categories": ["a", "b", "c"], "merge": [["A", "b"]]})
    for merge in ([["a", "x"]], [["a"]], [["a", "b"], ["b", "c"]]):
        assert service.put(path, json={"merge": merge}).status_code == 422
    assert service.ok("PUT", path, {"scale": "ordinal"})["merge"] is None
    assert service.put(path, json={"merge": [["a", "b"]]}).status_code == 422


def test_sets_and_regions_are_merged_in_any_spelling_and_a_group_can_grow():
    declaration = Declaration(merge=[["Cat", 1]])
    merger = Merger(declaration)
    assert merger.value(["cat", "1.0", "dog"]) == ["Cat or 1", "Cat or 1", "dog"]
    assert merger.value([{"label": "CAT", "start": 0, "end": 2}]) == [{"label": "Cat or 1", "start": 0, "end": 2}]
    assert joining(declaration, "Cat or 1", "dog") == [["Cat", 1, "dog"]]
