"""Answers on an ordered scale stand in its order, however many chose each."""

import re

import pytest

from tests.dashboard.support import words


@pytest.mark.parametrize(
    ("declared", "given", "shown"),
    [
        ({"scale": "ordinal", "categories": ["low", "mid", "high"]}, "mid high high high low low", "low mid high"),
        ({"scale": "interval"}, "10 10 10 9 9 -1", "-1 9 10"),
        ({"scale": "nominal"}, "a c c c b b", "c b a"),
    ],
)
def test_an_items_answers(service, admin, project, declared, given, shown):
    service.ok("PUT", f"{project}/questions/label", declared)
    service.post_labels(project, [("1", f"r{number}", value) for number, value in enumerate(given.split())])
    service.tick()
    for page in ("items", "review", "report/file?examples=1"):
        assert re.findall(r"<dt><bdi>(.*?)</bdi>", admin.read(f"{project}/{page}")) == shown.split(), page


def test_the_review_offers_measurements_from_the_lowest_up(service, admin, project):
    service.ok("PUT", f"{project}/questions/label", {"scale": "interval"})
    service.post_labels(project, [(str(item), rater, item + 0.5) for item in range(2, 40) for rater in "ab"])
    service.post_labels(project, [("1", rater, value) for rater, value in zip("abcd", (30, 30, 4, 12), strict=True)])
    service.tick()
    buttons = re.findall(r"</kbd>\s*<span>(.*?)<small>", admin.read(f"{project}/review"))
    offered = [float(words(each)) for each in buttons]
    assert {4, 12, 30} <= set(offered)
    assert offered == sorted(offered)
