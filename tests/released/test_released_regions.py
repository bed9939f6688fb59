"""The spans and boxes that released versions kept as unscored are scored after the upgrade."""

import pytest

from tests.support.captures import FOLDER, answers
from tests.support.uploads import imported

STUDIO = "/projects/studio"
KETTLE = {"label": "Product", "start": 4, "end": 10}
MARKED = {"1/3": [KETTLE], "1/4": [KETTLE], "1/ground truth": [KETTLE], "5209/3": [KETTLE | {"start": 6, "end": 12}]}


def test_stored_regions_are_scored_and_an_empty_annotation_counts_once_it_is_known_to_be_no_skip(upgraded, dump):
    upgraded.tick("resettle", "recompute")
    spans = answers(upgraded, STUDIO, "entities")
    assert {place: value for place, value in spans.items() if value} == MARKED
    assert answers(upgraded, STUDIO, "boxes")["1/3"] == [
        {"label": "Item", "x": 12, "y": 20, "width": 30, "height": 25.5}
    ]
    assert upgraded.ok("GET", "/projects/argilla/scores", question="entities")["f1"]["value"] == 1

    # Three raters did task 1, and one of them marked nothing.
    f1 = upgraded.ok("GET", f"{STUDIO}/scores", question="entities")["f1"]["value"]
    if dump.parent.name == "0.1.0":
        assert (spans, f1) == (MARKED, 1)
    else:
        assert (spans["1/2"], spans["2/2"], f1) == ([], [], pytest.approx(0.5))

    imported(upgraded, STUDIO, {"export.json": (FOLDER / "label_studio/export.json").read_bytes()})
    spans = answers(upgraded, STUDIO, "entities")
    assert {place: value for place, value in spans.items() if value} == MARKED
    assert spans["2/2"] == []
    versions = upgraded.all(f"{STUDIO}/labels/versions", item="1", question="entities")
    assert [each["value"] for each in versions if each["rater"] == "3"] == [[KETTLE]]
