"""Pages of spans and boxes."""

import html
import re

from tests.dashboard.support import words
from tests.scoring.test_regions import labels, only, span

TEXT = "<b>Ada</b> Lovelace met Babbage"


def item_on(page, name):
    return re.search(rf'<li class="item[^>]*data-key="{name}".*?</li>', page, re.DOTALL)[0]


def test_spans_lie_over_their_text_or_along_a_ruler_and_boxes_in_a_frame(service, project, admin):
    def given(item, question, text, *answers):
        about = {"item": item, "question": question} | ({"item_text": text} if text else {})
        return [about | {"rater": rater, "value": answer} for rater, answer in zip("abc", answers, strict=True)]

    ada, babbage = span(0, 19, "<i>"), span(24, 31)
    token = span(0, 2) | {"text": "Ada Lovelace"}
    box = {"label": "car", "x": 0, "y": 0, "width": 50, "height": 25}
    turned = {"label": "bus", "x": 100, "y": 0, "width": 50, "height": 25, "rotation": 90}
    crowd = [box | {"x": 60 * n} for n in range(500)]
    service.post_labels(project, given("text", "spans", TEXT, [ada, babbage], [ada, babbage], [ada]))
    service.post_labels(project, given("tokens", "spans", TEXT, [token], [token, span(3, 4)], []))
    word = span(3, 4) | {"text": "Babbage"}
    service.post_labels(project, given("words", "spans", TEXT, [word], [word], []))
    service.post_labels(project, given("image", "boxes", None, [box, turned], [box], [box]))
    one_more = [*crowd, box | {"y": 50}]
    service.score(project, given("crowd", "boxes", None, one_more, crowd, crowd[:-1]), question="boxes")

    page = admin.read(f"{project}/items", question="spans", rater="c")
    marks = re.findall(r"<mark( class=\"unmatched\")?>(.*?)</mark>", item_on(page, "text"))
    name = "<b>Ada</b> Lovelace"
    assert [(bool(unmatched), html.unescape(text)) for unmatched, text in marks] == [
        *[(False, name), (True, "Babbage")] * 2,
        (False, name),
    ]
    assert "<b>Ada" not in page
    assert "<i>" not in item_on(page, "text")
    assert re.findall(r"<mark.*?>(.*?)</mark>", item_on(page, "words")) == ["Babbage"] * 2
    ruler = item_on(page, "tokens")
    assert re.findall(r'<rect.*? x="(.*?)" width="(.*?)"', ruler) == [*[("0.00%", "50.00%")] * 2, ("75.00%", "25.00%")]
    assert "× name “Ada Lovelace” (0 to 2): not marked by all" in words(ruler)
    assert "Nothing here Lacks 1" in words(ruler)  # one of the others has two, and the other one
    assert [item_on(page, name).count("Lacks 1") for name in ("text", "tokens")] == [1, 1]

    page = admin.read(f"{project}/items", question="boxes")
    frame = item_on(page, "image")
    # The frame is 104 wide, and drawn 1,000 wide.
    assert re.findall(r' unmatched">.*?points="(.*?)"', frame) == ["962,0 962,481 721,481 721,0"]
    assert (frame.count("<polygon"), "<img" in page, "<image" in page) == (4, False, False)
    assert "Lacks" not in frame  # only one rater has the bus
    crowded = item_on(page, "crowd")
    assert words(crowded).endswith("499 regions Lacks 1 Not drawn: 1,101 more regions. Unmatched ones come first.")
    assert (crowded.count("<polygon"), crowded.count(' unmatched"><title>')) == (399, 1)
    assert "Not drawn: 1,101 more regions" in words(crowded)


def test_two_raters_who_agree_are_not_marked_for_what_the_third_does(service, project, admin):
    answers = {"a": [span(0, 19)], "b": [span(0, 19)], "c": [span(15, 19)]}
    about = {"item": "one", "item_text": TEXT}
    service.score(project, [about | {"rater": rater, "value": value} for rater, value in answers.items()])

    def marked(**only):
        marks = re.findall(r"<mark( class=\"unmatched\")?>", item_on(admin.read(f"{project}/items", **only), "one"))
        return [rater for rater, mark in zip(answers, marks, strict=True) if mark]

    assert marked() == ["c"]
    assert marked(a="a", b="c") == ["a", "b", "c"]  # one of the two lacks each


def test_raters_who_each_match_only_a_neighbour_are_not_said_to_match_all(service, project, admin):
    starts = {"a": 0, "b": 3, "c": 6}  # neighbours overlap by 7/13, and a and c by 4/16
    given = [{"item": "one", "rater": rater, "value": [span(at, at + 10)]} for rater, at in starts.items()]
    service.score(project, given)

    shown = words(item_on(admin.read(f"{project}/items"), "one"))
    assert (shown.count("1 region"), "matched" in shown) == (3, False)


def test_nobody_lacks_a_lone_region_and_gold_that_matches_is_not_against_the_majority(service, project, admin):
    service.ok("PUT", f"{project}/raters/key", {"role": "gold"})
    common, near = span(0, 10), span(0, 9)
    answers = {
        "lone": {"a": [common], "b": [common, span(20, 25)], "c": [common, span(30, 35)]},
        "near": {"a": [common], "b": [common], "c": [], "key": [near]},
        "far": {"a": [common], "b": [common], "c": [], "key": [span(0, 2)]},
    }
    service.score(project, [(item, *answer) for item in answers for answer in answers[item].items()])
    page = admin.read(f"{project}/items")
    assert [item for item in answers if "Lacks" in item_on(page, item)] == ["near", "far"]
    assert [item for item in answers if "against the majority" in item_on(page, item)] == ["far"]


def test_every_page_names_alpha_and_f1_and_leads_to_the_items_that_it_counts(service, project, admin):
    service.ok("PUT", f"{project}/raters/ana", {"role": "gold"})
    service.ok("PUT", project, {"threshold": 0.8})
    service.score(project, labels(range(100), only("ed", lambda own: own[3:])))
    pages = ("", "/raters", "/categories", "/pairs", "/rater?rater=ed", "/pair?a=ben&b=ed", "/category?category=name")
    read = {page: admin.read(project + page) for page in pages}
    for page, body in read.items():
        assert "F1" in words(body), page
        assert not re.search(r"\bkappa\b", words(body), re.IGNORECASE), page
    assert re.search(r'<g[^>]* class="f1">.*, F1 0\.\d\d, at', read[""], re.DOTALL)  # the trend's line and tips
    assert "F1 at exact boundaries" in words(read[""])
    assert re.search(r"Precision against gold ?1.00.*Recall against gold ?0.44", words(read["/rater?rater=ed"]))

    (alert,) = (each for each in service.all(f"{project}/alerts") if each["subject"] == ["ed"])
    assert "75 items where ed misses “name” marked by most others" in words(admin.read(alert["path"]))
