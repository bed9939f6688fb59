"""What pages say is true: which items to read, why a list is empty, and whether alerts get through."""

import re

import pytest

from tests.dashboard.support import team, words
from tests.support.captures import label_studio_bodies
from tests.support.data import Team
from tests.support.receivers import Reply


def listed(page):
    return re.findall(r'class="item[^"]*" data-key="([^"]+)"', page)


@pytest.mark.parametrize(
    "answer",
    [str, lambda name: [name, "always"], lambda name: [{"label": name, "start": 0, "end": 4}]],
    ids=["nominal", "multilabel", "spans"],
)
def test_a_raters_items_are_those_against_the_majority_the_clearest_first(service, admin, project, answer):
    # The first answer is r0's.
    votes = {"alone": "baaaa", "outvoted": "baaac", "with-most": "aaaab", "no-majority": "abcde", "calm": "aaaaa"}
    service.score(project, [(item, f"r{n}", answer(name)) for item in votes for n, name in enumerate(votes[item])])
    assert listed(admin.read(f"{project}/rater", rater="r0")) == ["alone", "outvoted"]
    assert "2 items where r0 differs from the majority" in words(admin.read(f"{project}/items", rater="r0", outvoted=1))


def test_the_rater_whom_gold_sides_with_gets_no_warning_in_a_low_team(service, admin, project):
    service.ok("PUT", f"{project}/raters/r3", {"role": "gold"})
    service.score(project, Team(4, per_item=4).label(200, 0.15, r0=0.9, r3=0.99))
    rows = dict(re.findall(r'<tr data-key="(r\d)">(.*?)</tr>', admin.read(f"{project}/raters"), re.DOTALL))
    assert "OK against gold" in rows["r0"]
    assert 'class="status low"' not in rows["r0"]
    assert sorted(name for name in rows if "Low against gold" in rows[name]) == ["r1", "r2"]


def test_the_heat_map_of_a_crowd_leaves_out_raters_without_a_judged_pair(service, admin, project):
    passers_by = [("item-0", f"p{n}", "yes") for n in range(15)]
    service.post_labels(project, passers_by)
    service.score(project, team(n=30))
    page = admin.read(f"{project}/pairs")
    assert sorted(re.findall(r'scope="row" title="(\w+)"', page)) == ["ana", "ben", "cy", "dee"]
    assert "Left out: 15 raters" in page
    assert "larger map" not in page


def test_a_multi_label_category_is_mixed_up_only_with_what_was_chosen_instead(service, admin, project):
    answers = {"swap": (["joy"], ["love"]), "beside": (["joy", "fear"], ["fear"]), "both": (["joy", "love"], ["love"])}
    service.ok("PUT", project, {"min_overlap": 10})
    rows = [
        (f"{item}{n}", *each) for item in answers for n in range(4) for each in zip("ab", answers[item], strict=True)
    ]
    service.score(project, rows)
    page = admin.read(f"{project}/category", category="joy")
    assert re.findall(r'confused_with=(\w+)">(\d+) items', page) == [("love", "4")]
    found = listed(admin.read(f"{project}/items", category="joy", confused_with="love"))
    assert sorted(found) == [f"swap{n}" for n in range(4)]
    assert '<th class="number">Alpha</th>' in admin.read(f"{project}/pairs")


def test_empty_lists_give_the_true_reason(service, admin, project):
    service.score(project, [(label["item"], label["rater"], label["value"]) for label in team()])
    for path in ("rater?rater=dee&", "items?", "review?"):
        page = words(admin.read(f"{project}/{path}window=recent"))
        assert "Not scoredNothing is recent" in page
        assert "No disagreements" not in page


def test_every_tab_of_an_unscored_question_says_that_it_is_unscored(service, admin, project):
    for body in list(label_studio_bodies().values())[:14]:
        service.ok("POST", f"{project}/webhooks/label-studio", body)
    service.tick("recompute")
    for tab in ("raters", "pairs", "categories", "slices", "teams", "items", "review", "next"):
        assert "These labels are kept, but cannot be scored" in admin.read(f"{project}/{tab}", question="certainty"), (
            tab
        )


@pytest.mark.both_databases
def test_a_channel_that_is_down_warns_until_something_arrives(service, admin, project, receiver, advance):
    def warnings():
        return ["A channel is down" in admin.read(path) for path in ("/", project, f"{project}/raters")]

    channel = receiver.subscribe(service, project)
    receiver.default = Reply(503)
    for _ in range(3):
        service.ok("POST", f"{channel}/test")
    service.score(project, team())
    for _ in range(3):
        assert not any(warnings())
        service.tick("deliver")
        advance(minutes=1)
    assert all(warnings())

    receiver.default = Reply(410)
    service.tick("deliver")
    assert all(warnings())
    receiver.default = Reply()
    service.ok("POST", f"{channel}/test")
    assert not any(warnings())
    assert "1 message could not be delivered" in admin.read(f"{project}/alerts")
    service.ok("PUT", f"{project}/raters/dee", {"excluded": True})
    service.score(project)
    assert "could not be delivered" not in admin.read(f"{project}/alerts")


def test_an_alert_promises_only_reminders_that_come_and_once_resolved_says_what_was_wrong(service, admin, project):
    service.score(project, team())
    (alert,) = service.all(f"{project}/alerts")
    path = f"{project}/alerts/{alert['id']}"
    assert "people are told again" in admin.submit(f"{path}/silence", {"hours": 4})
    admin.submit(f"{path}/acknowledge")
    assert "nobody will be reminded when the silence ends" in admin.submit(f"{path}/silence", {"hours": 4})

    service.ok("PUT", f"{project}/raters/dee", {"excluded": True})
    service.score(project)
    for address in (f"{project}/alerts", alert["path"]):
        page = words(admin.read(address))
        assert "Closed: raters left out" in page
        assert "What was wrong: This rater agreed too little with the others" in page
    assert "What was wrong" not in admin.read(f"{project}/items", rater="dee")


def test_older_deliveries_are_on_the_next_page(service, admin, project, receiver):
    channel = receiver.subscribe(service, project)
    sent = [service.ok("POST", f"{channel}/test")["id"] for _ in range(11)]
    first = admin.read(f"{project}/alerts")
    second = admin.read(re.search(r'href="([^"#]+)#[^"]+">Older messages', first)[1])
    assert [int(each) for each in re.findall(r'id="delivery-(\d+)"', first + second)] == sent[::-1]
    assert "Older messages →" not in second
