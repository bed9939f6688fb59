import math

import pytest

from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.regions import MOST_REGIONS, check_regions, corners, scale_of

SPAN = {"label": "a", "start": 0, "end": 3}
BOX = {"label": "a", "x": 1, "y": 2, "width": 3, "height": 4}


def test_the_normal_form_has_one_label_a_region_no_repeats_and_no_white_space_at_the_edges():
    given = [
        {"label": ["place", "org"], "start": 9, "end": 16, "text": " Paris\n"},
        {"label": "org", "start": 10.0, "end": 15, "score": 0.9},
        {"label": 1, "start": 0, "end": 2, "text": "two tokens "},
        {"label": "org", "start": 4, "end": 5, "text": " "},
    ]
    normal = [{"label": "1", "start": 0, "end": 2}, *({"label": a, "start": 10, "end": 15} for a in ("org", "place"))]
    assert check_regions(given) == check_regions(given[::-1]) == check_regions(normal) == normal
    assert [span["text"] for span in check_regions(given, keep_text=True)] == ["two tokens ", "Paris", "Paris"]
    assert check_regions([]) == []


def test_boxes_and_polygons_are_repeats_however_they_are_spelled():
    triangle = {"label": "a", "points": [[5, 0], [9, 0], [5, 3]]}
    backwards_and_closed = {"label": "a", "points": [[9, 0], [5, 0], [5, 3], [9, 0]]}
    given = [triangle, BOX | {"rotation": 360}, backwards_and_closed, BOX, BOX | {"rotation": -90}]
    assert check_regions(given) == [BOX, BOX | {"rotation": 270}, triangle]
    assert [scale_of(each) for each in ([SPAN], given, [], ["a"], "a")] == ["spans", "boxes", None, None, None]


def test_a_box_turns_clockwise_about_its_top_left_corner():
    assert corners(BOX | {"rotation": 90}) == [pytest.approx(each) for each in [(1, 2), (1, 5), (-3, 5), (-3, 2)]]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ([SPAN, SPAN | {"start": 5}], r"number 2\): its end \(3\) is not after its start \(5\)"),
        ([SPAN | {"end": 0}], "not after its start"),
        ([SPAN | {"start": -1}], "negative"),
        ([SPAN | {"end": math.nan}], "end must be a finite number"),
        ([SPAN | {"end": True}], "end must be a finite number"),
        ([SPAN | {"label": " "}], "no label"),
        ([SPAN | {"label": [["a"]]}], "label must be text"),
        ([BOX | {"width": 0}], "no area"),
        ([BOX | {"rotation": math.inf}], "rotation must be a finite number"),
        ([BOX | {"angle": 30}], "field 'angle'"),
        ([{"label": "a", "points": [[0, 0], [0.1, 0.1], [0.3, 0.3]]}], "no area"),
        ([{"label": "a", "points": [0, 0, 1, 1, 0, 1]}], "pairs"),
        ([{"label": "a", "x": 1, "y": 2}], "keypoints"),
        ([SPAN, BOX], "cannot be mixed"),
        ([SPAN, "a"], "must be an object"),
        ([SPAN] * (MOST_REGIONS + 1), "limit of 10,000 regions"),
    ],
)
def test_a_malformed_answer_is_refused_with_its_cause(value, cause):
    with pytest.raises(InvalidInputError, match=cause):
        check_regions(value)
