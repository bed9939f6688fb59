"""The tabs, and the overview's steps from a verdict to the finished data set."""

import html
import re

from tests.dashboard.support import Visitor, team, token, words
from tests.support.data import Team


def tabs(page, row):
    """Return the addresses by title in the row `tabs` or `subtabs`."""
    found = re.search(rf'<nav[^>]* class="(wrap )?{row}".*?</nav>', page, re.DOTALL)[0]
    return {words(title): html.unescape(link) for link, title in re.findall(r'<a href="(.*?)".*?>(.*?)</a>', found)}


def steps(page):
    return words(re.search(r'id="next-steps".*?</section>', page, re.DOTALL)[0])


def current_step(page):
    return words(re.search(r'aria-current="step".*?<h3>(.*?)</h3>', page, re.DOTALL)[1])


def test_tabs_appear_with_something_to_show_and_keep_the_view(service, admin, project):
    assert list(tabs(admin.read(project), "tabs")) == ["Overview", "Setup"]
    assert list(tabs(admin.read(f"{project}/slices"), "tabs")) == ["Overview", "Scores", "Setup"]

    service.ok("PUT", f"{project}/questions/label", {"scale": "interval"})
    service.score(
        project, [(f"i{item}", rater, item + 0.37 * len(rater)) for item in range(300) for rater in ("a", "bb")]
    )
    sections = tabs(admin.read(project, window="recent"), "tabs")
    assert list(sections) == ["Overview", "Alerts", "Scores", "Review", "Export", "Setup"]
    pages = {name: tabs(admin.read(sections[name]), "subtabs") for name in list(sections)[2:]}
    assert {name: list(titles) for name, titles in pages.items()} == {
        "Scores": ["Raters", "Pairs"],
        "Review": ["Queue", "Disputed items", "Rulings"],
        "Export": ["Labels", "Report"],
        "Setup": ["Sources", "Settings", "Planner"],
    }
    for titles in pages.values():
        for title, address in titles.items():
            assert address.endswith("?question=label&window=recent")
            assert f'aria-current="page">{title}<' in admin.read(address)

    with Visitor(service, token(service, project, "read")) as reader:
        assert tabs(reader.read(project), "tabs")["Planner"] == f"{project}/planner?question=label"


def test_the_overview_leads_from_an_alert_to_the_export(service, admin, project):
    labels = team(n=90)
    service.score(project, labels)
    assert current_step(admin.read(project)) == "Get the raters to agree"

    service.ok("PUT", f"{project}/raters/dee", {"excluded": True})
    service.tick()
    answers = {(label["item"], label["value"]) for label in labels if label["rater"] != "dee"}
    disputed = {item for item, value in answers if any(item == other and value != its for other, its in answers)}
    page = admin.read(project, window="recent")
    assert current_step(page) == "Settle the disputes"
    assert f'href="{project}/review?question=label">{len(disputed)} items to settle' in page
    assert f"{len(disputed)} items to settle" in words(admin.read(f"{project}/review"))
    assert "nobody is told" in steps(page)

    for n_settled, item in enumerate(disputed):
        if n_settled == 1:  # before any job has run
            assert f"About {len(disputed) - 1} items to settle" in admin.read(project)
        admin.post(f"{project}/rulings", data={"item": f'"{item}"', "typed": "yes"})
    service.tick()
    assert current_step(admin.read(project)) == "Export the data set"


def test_raters_who_are_only_as_low_as_the_others_are_not_filed_under_maybe_low(service, admin, project):
    service.ok("PUT", f"{project}/raters/r1", {"team": "acme"})
    service.score(project, Team(4).label(600, 0.4, r0=0.01))

    def found(**view):
        return sorted(re.findall(r'<tr data-key="(r\d)"', admin.read(f"{project}/raters", **view)))

    assert (found(status="confirmed"), found(status="low"), found(status="level")) == (["r0"], [], ["r1", "r2", "r3"])
    assert found(find="acme") == ["r1"]
    assert "r1in acme" in words(admin.read(f"{project}/raters"))
