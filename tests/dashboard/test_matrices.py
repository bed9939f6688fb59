import html
import re

import pytest

from tests.dashboard.support import words

# How many items, the answers of the four others, and dee's answer.
ITEMS = {
    "clear": (40, "no no no no", "yes"),
    "tie-outside": (7, "no no maybe maybe", "yes"),
    "tie-within": (5, "no no yes yes", "yes"),
    "minority": (3, "maybe maybe maybe no", "yes"),
    "all-yes": (40, "yes yes yes yes", "yes"),
    "all-maybe": (30, "maybe maybe maybe maybe", "maybe"),
}


def test_an_alert_its_matrix_cell_and_its_list_count_the_same_items_ties_included(service, admin, project):
    labels = [
        (f"{kind}-{number}", rater, value)
        for kind, (count, others, own) in ITEMS.items()
        for number in range(count)
        for rater, value in zip(("ana", "ben", "cy", "eve", "dee"), [*others.split(), own], strict=True)
    ]
    service.ok("PUT", project, {"recent_labels": 1000})
    service.score(project, labels)
    expected = {item for item, _, _ in labels if item.startswith(("clear", "tie-outside"))}
    assert len(expected) == 47

    (alert,) = [each for each in service.all(f"{project}/alerts") if each["subject"] == ["dee"]]
    assert "Read those 47 items" in alert["message"]
    assert "47 items where dee picks “yes” and the others pick “no”" in words(admin.read(alert["path"]))

    cells = re.findall(r'shade-\d"><a href="([^"]+)">(\d+)<', admin.read(f"{project}/rater", rater="dee"))
    by_others_pick = {re.search(r"others_pick=(\w+)", html.unescape(link))[1]: int(count) for link, count in cells}
    assert by_others_pick == {"no": 47, "maybe": 10}

    listed = service.all(f"{project}/disagreements", rater="dee", picks="yes", others_pick="no")
    assert {row["item"] for row in listed} == expected


@pytest.mark.parametrize(("scale", "coefficient"), [("nominal", "cohen_kappa"), ("multilabel", "krippendorff_alpha")])
def test_a_pairs_flag_its_row_and_its_page_show_the_same_coefficient(service, admin, project, scale, coefficient):
    # Their shares differ widely, which sets kappa far apart from alpha.
    answers = [("yes", "yes")] * 10 + [("yes", "no")] * 30 + [("no", "no")] * 10
    service.ok("PUT", f"{project}/questions/label", {"scale": scale})
    labels = [
        (f"item-{number}", rater, [value] if scale == "multilabel" else value)
        for number, both in enumerate(answers)
        for rater, value in zip(("ana", "ben"), both, strict=True)
    ]
    service.score(project, labels)
    (pair,) = service.all(f"{project}/pairs")
    (flag,) = service.all(f"{project}/flags", kind="pair")
    assert flag["score"] == pair[coefficient]["value"]
    assert "judged_by" not in pair
    shown = f"{flag['score']:.2f}".replace("-", "−")
    (row,) = re.findall(r'<tr data-key="ana ben">(.*?)</tr>', admin.read(f"{project}/pairs"), re.DOTALL)
    assert shown in words(row)
    assert shown in words(admin.read(f"{project}/pair", a="ana", b="ben"))
