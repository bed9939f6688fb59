import html
import random
import re
from collections import Counter
from urllib.parse import urlsplit

import pytest

from kappawatch.domain import clock, limits
from kappawatch.platform.settings import Settings
from kappawatch.platform.vault import Vault
from kappawatch.store.db.tables.channels import channels
from kappawatch.store.projects import faults, projects
from tests.dashboard.crawl import Crawl
from tests.dashboard.support import team, words
from tests.support.data import Team, from_table, public_labels
from tests.support.servers import free_port

TABS = ["", "/alerts", "/raters", "/pairs", "/categories", "/items", "/planner", "/sources", "/settings"]


def links(page):
    return [html.unescape(link).partition("#")[0] for link in re.findall(r'href="(/projects[^"]*)"', page)]


def total(page):
    return int(re.search(r'id="total">([\d,]+)', page)[1].replace(",", ""))


def shaped(kind):
    """Labels of every kind of question, with a model and gold among the raters."""
    rng, labels = random.Random(3), team(("ana", "ben", "bot", "gold", "cy", "dee"), n=60)
    values = {
        "nominal": lambda value: value,
        "ordinal": lambda value: len(value),
        "multilabel": lambda value: [value, *rng.sample(["x", "y"], rng.choice([0, 0, 1]))][rng.random() < 0.1 :],
        "interval": lambda value: len(value) + round(rng.random(), 3),
        "constant": lambda value: "same",
    }
    return [label | {"value": values[kind](label["value"])} for label in labels]


def score_with_roles(service, project, kind):
    service.ok("PUT", f"{project}/raters/bot", {"role": "model"})
    service.ok("PUT", f"{project}/raters/gold", {"role": "gold"})
    service.ok("PUT", f"{project}/questions/label", {"scale": "nominal" if kind == "constant" else kind})
    service.score(project, shaped(kind))


@pytest.mark.parametrize("kind", ["nominal", "ordinal", "multilabel", "interval", "constant"])
def test_every_page_opens_for_every_kind_of_question_and_rater(service, admin, project, kind):
    score_with_roles(service, project, kind)
    service.ok("PUT", f"{project}/raters/cy", {"excluded": True})
    service.tick()
    for window in ("all", "recent"):
        found = {link for tab in TABS for link in links(admin.read(project + tab, window=window))}
        by_page = {urlsplit(link).path: link for link in sorted(found)}
        assert f"{project}/pair" in by_page
        for link in {*by_page.values(), *(link for link in found if "/rater?" in link)}:
            admin.read(Crawl(admin).target(link))
    admin.read(f"{project}/pair", a="gold", b="bot")


@pytest.mark.parametrize("labels", [[], [("i1", "ana", "a")], [("i1", "ana", "a"), ("i2", "ben", "b")]])
def test_every_page_opens_before_there_is_anything_to_compare(service, admin, project, labels):
    service.post_labels(project, labels)
    assert ("waiting to be scored" if labels else "No labels yet") in admin.read(project)
    for _ in range(2):
        for link in {link for tab in TABS for link in links(admin.read(project + tab))}:
            admin.read(link)
        admin.read("/")
        service.tick()


@pytest.mark.parametrize("kind", ["nominal", "multilabel"])
@pytest.mark.parametrize("window", ["all", "recent"])
def test_each_cell_of_a_matrix_counts_the_items_that_it_leads_to(service, admin, project, kind, window):
    service.ok("PUT", project, {"recent_labels": 25})
    score_with_roles(service, project, kind)
    for path in ("rater?rater=dee", "rater?rater=bot", "category?category=no", "pair?a=dee&b=ana"):
        cells = re.findall(r'shade-\d"><a href="([^"]+)">(\d+)<', admin.read(f"{project}/{path}&window={window}"))
        assert bool(cells) == (kind == "nominal")
        for link, count in cells[:: len(cells) // 5 + 1]:
            assert total(admin.read(html.unescape(link))) == int(count), link


def test_an_alerts_link_lists_the_items_that_its_message_counts(service, admin, project):
    labels = team()
    service.ok("PUT", f"{project}/raters/dee", {"display_name": "dee@example.org"})
    service.ok("PUT", project, {"recent_labels": 1000})
    service.score(project, labels)
    (alert,) = service.all(f"{project}/alerts")
    expected = set()
    for item in {label["item"] for label in labels}:
        given = {label["rater"]: label["value"] for label in labels if label["item"] == item}
        own, votes = given.pop("dee"), Counter(given.values())
        if own == "yes" and votes["no"] == max(votes.values()) > votes["yes"]:
            expected.add(item)
    page = admin.read(alert["path"])
    assert f"Read those {len(expected)} items" in alert["message"]
    assert set(re.findall(r'class="item" data-key="([^"]+)"', page)) == expected
    assert f"{len(expected)} items where dee@example.org picks “yes” and the others pick “no”" in words(page)
    assert all(f"Text of {item}<" in page and f'"https://tool.example/{item[5:]}"' in page for item in expected)


def test_the_rows_of_a_page_are_those_of_the_api(service, admin, project):
    score_with_roles(service, project, "nominal")
    said = {"ok": "OK", "low": "Maybe low", "confirmed": "Confirmed low", "insufficient": "Not judged"}
    for tab, keys, measure in (
        ("raters", ["rater"], "kappa"),
        ("categories", ["category"], "kappa"),
        ("pairs", ["a", "b"], "cohen_kappa"),
    ):
        shown = re.findall(r'<tr data-key="([^"]+)">(.*?)</tr>', admin.read(f"{project}/{tab}"), re.DOTALL)
        given = sorted(service.all(f"{project}/{tab}"), key=lambda row: row["status"] != "confirmed")
        assert [key for key, _ in shown] == [" ".join(row[key] for key in keys) for row in given] != []
        for (_, cells), row in zip(shown, given, strict=True):
            figures = [float(each.replace("−", "-")) for each in re.findall(r"[> ](−?\d\.\d\d+)", cells)[:3]]
            assert figures == pytest.approx([row[measure][part] for part in ("value", "low", "high")], abs=0.00501)
            assert said[row["status"]] in words(cells)


def test_a_team_that_is_low_throughout_has_nobody_singled_out(service, admin, project):
    service.score(project, Team(4).label(400, 0.3))
    assert {row["status"] for row in service.all(f"{project}/raters")} == {"low"}
    page = words(admin.read(f"{project}/alerts"))
    assert "No rater is clearly worse than the others" in page
    assert not re.search(r"\br\d\b", page)
    assert "need not be this rater’s doing" in admin.read(f"{project}/rater", rater="r0")


def test_an_alert_links_to_its_items_and_scores_from_every_page_but_those(service, admin, project):
    service.score(project, team())
    (alert,) = service.all(f"{project}/alerts")

    def buttons(path):
        return {
            text: html.unescape(link)
            for link, text in re.findall(r'class="button[^"]*" href="([^"]+)">(\w+)', admin.read(path))
        }

    offered = buttons(f"{project}/alerts")
    assert Crawl(admin).target(offered["Read"]) == alert["path"]
    assert buttons(alert["path"]) == {
        "See": offered["See"],
        "Settle": alert["path"].replace("/items?", "/review?"),
        "Download": alert["path"].replace("/items?", "/items.csv?"),
    }
    assert buttons(offered["See"]) == {"Read": f"{offered['Read']}?question=label&window=recent"}
    assert buttons(f"{project}/items?question=label&rater=dee")["Read"] == f"{offered['Read']}?question=label"


def test_the_verdict_does_not_blame_the_guideline_where_an_alert_names_a_rater(service, admin, project):
    assert "sharpen the guideline" in service.score(project, team())["message"]
    page = words(admin.read(project))
    assert "Agreement is too low" in page
    assert "sharpen the guideline" not in page


def test_a_long_list_of_items_is_paged_without_loss(service, admin, project):
    service.score(project, [(f"i{n}", rater, rater) for n in range(120) for rater in "ab"])
    pages = [admin.read(f"{project}/items", start=start) for start in (0, 50, 100)]
    (following,) = (link for link in links(pages[0]) if "cursor=" in link and "back=" not in link)
    assert words(admin.read(following)).split("Items")[-1] == words(pages[1]).split("Items")[-1]
    assert "51 to 100 of 120" in words(pages[1])
    assert len({item for page in pages for item in re.findall(r'class="item" data-key="([^"]+)"', page)}) == 120


def test_a_stopped_monitor_does_not_look_healthy(service, admin, project, advance):
    service.score(project, team(("ana", "ben", "cy"))[::3] + team(("ana", "ben", "cy"))[1::3])
    assert "The team agrees well enough" in admin.read(project)
    pulse = admin.read(f"{project}/pulse")
    assert admin.read(f"{project}/pulse") == pulse
    advance(minutes=5)
    assert admin.read(f"{project}/pulse") != pulse
    assert "agrees well enough" not in admin.read(project)
    for path in ("/", *(project + tab for tab in TABS)):
        assert "Scores are not being updated" in admin.read(path)


def test_what_limits_the_numbers_is_shown_with_them(service, admin, project):
    service.score(project, team())
    service.ok("PUT", f"{project}/questions/label", {"categories": ["yes", "no"]})
    assert "Updating" in admin.read(project)
    with service.runtime.database.write() as connection:
        faults.report(connection, projects.get(connection, "reviews").id, "tool", "The tool is down.", clock.now())
    unscored = sum(label["value"] == "maybe" for label in team())
    (note, *_), page = service.score(project)["notes"], words(admin.read(project))
    assert "Updating" not in page
    assert note in page
    assert "Labels may be missing. The tool is down." in page
    assert f"is not one of the declared categories (yes, no).{unscored} labels" in page


def test_projects_are_listed_worst_first(service, admin):
    service.create_project("empty")
    service.score(service.create_project("good"), from_table([[40, 1], [1, 40]]))
    service.score(service.create_project("bad"), from_table([[20, 20], [20, 20]]))
    listed = [link.removeprefix("/projects/") for link in links(admin.read("/"))]
    assert listed == ["/projects.csv", "bad", "bad/alerts", "good", "empty"]


@pytest.mark.both_databases
def test_labels_without_times_get_a_trend_from_the_published_scores(service, admin, project, advance):
    first = service.score(project, from_table([[600, 0], [0, 600]]))["krippendorff_alpha"]["value"]
    assert "<figure" not in admin.read(project)
    advance(seconds=10)
    last = service.score(project, from_table([[300, 300], [300, 300]]))["krippendorff_alpha"]["value"]
    assert f"Alpha went from {first:.2f} to {last:.2f}" in admin.read(project)


def test_the_heat_map_of_a_crowd_holds_every_rater_and_judged_pair(service, admin, project, data_folder):
    labels = public_labels(data_folder, "snow_rte")
    service.score(project, labels)
    items = {}
    for label in labels:
        items.setdefault(label["rater"], set()).add(label["item"])
    judged = sum(len(items[a] & items[b]) >= 20 for a in items for b in items if a != b)
    table = re.search(r'<table class="heat dense">.*?</table>', admin.read(f"{project}/pairs"), re.DOTALL)[0]
    assert (table.count('scope="row"'), table.count("/pair?")) == (164, judged)
    for row in table.split('scope="row"')[1:]:
        assert sum(int(width or 1) for width in re.findall(r'<td(?: colspan="(\d+)")?', row)) == 164
    assert table.count("<td") < 164**2 / 4
    small = re.search(r'<table class="heat dense">.*?</table>', admin.read(project), re.DOTALL)[0]
    mapped = re.findall(r'scope="row" title="(\w+)"', small)
    assert small.count("/pair?") == sum(len(items[a] & items[b]) >= 20 for a in mapped for b in mapped if a != b) > 0

    cells = re.findall(r'<td class="(\w+)(?: shade-(\d))?"><a href="[^"]*a=(\w+)&amp;b=(\w+)"[^>]*>([^<]+)', table)
    shown = {(a, b): (status, int(shade or 0), *text.partition(" ")[::2]) for status, shade, a, b, text in cells}
    shades = []
    for pair in sorted(service.all(f"{project}/pairs"), key=lambda pair: pair["cohen_kappa"]["value"]):
        status, shade, score, sign = shown[pair["a"], pair["b"]]
        assert (status, sign) == (pair["status"], {"ok": "", "low": "△", "confirmed": "×"}[pair["status"]])
        assert float(score.replace("−", "-")) == pytest.approx(pair["cohen_kappa"]["value"], abs=0.00501)
        shades.append(shade)
    assert (shades, set(shades)) == (sorted(shades, reverse=True), {0, 1, 2, 3, 4})


def test_the_heat_map_does_not_call_a_pair_unjudged_that_is_only_unlisted(service, admin, project, monkeypatch):
    monkeypatch.setattr(limits, "PAIRS", 50)
    service.score(project, Team(15, per_item=15).label(30))
    assert "Not among the worst pairs" in admin.read(f"{project}/pairs")


def test_an_unknown_address_is_a_page_for_a_browser_and_a_problem_for_a_program(admin):
    def kind(path, accept):
        reply = admin.get(path, headers={"Accept": accept})
        assert reply.status_code == 404
        return reply.headers["content-type"].partition(";")[0]

    assert kind("/nothing", "text/html") == "text/html"
    assert kind("/nothing", "*/*") == kind("/api/v1/nothing", "text/html") == "application/problem+json"


def test_the_planner_gives_the_published_size_and_explains_a_refusal(admin):
    asked = {"kappa0": 0.4, "kappa1": 0.6, "shares": "40%, 50%, 10%", "power": 0.95}
    assert 'id="needed">228 items' in admin.read("/planner", **asked)
    assert "The kappa to rule out and the kappa you expect must differ" in admin.read("/planner", kappa1=0.6)
    for shares in ("half", "0, 0", "inf, 1", "nan", "5"):
        assert 'id="problem"' in admin.read("/planner", shares=shares)


@pytest.mark.parametrize(
    ("path", "status", "said"),
    [
        ("/rater?rater=nobody", 404, 'no rater "nobody"'),
        ("/category?category=%00", 422, "NUL"),
        ("/pair?a=ana&b=ana", 422, "two different raters"),
        ("/items?a=ana", 422, "Filter by"),
        ("?question=other", 404, 'no question "other"'),
        ("?window=soon", 422, "window"),
    ],
)
def test_a_wrong_address_gets_a_page_that_names_the_cause(service, admin, project, path, status, said):
    service.score(project, team(n=5))
    reply = admin.get(project + path)
    assert (reply.status_code, reply.headers["content-type"]) == (status, "text/html; charset=utf-8")
    assert said in words(reply.text)


def test_a_change_of_scale_is_not_drawn_as_a_trend(service, admin, project, advance):
    service.score(project, from_table([[20, 10, 0], [10, 20, 10], [0, 10, 20]], (1, 2, 3)))
    advance(seconds=10)
    service.ok("PUT", f"{project}/questions/label", {"scale": "ordinal"})
    service.tick()
    assert [point["scale"] for point in service.all(f"{project}/history")] == ["nominal", "ordinal"]
    assert "<figure" not in admin.read(project)


def test_credit_for_near_misses_is_not_called_raw_agreement(service, admin, project):
    service.ok("PUT", f"{project}/questions/label", {"scale": "ordinal"})
    service.score(project, from_table([[20, 10, 0], [10, 20, 10], [0, 10, 20]], (1, 2, 3)))
    overview, pair = (words(admin.read(project + path)) for path in ("", "/pair?a=ana&b=ben"))
    assert "Raw agreement" not in overview + pair
    assert re.search(r"Weighted agreement ?90%.*they match exactly on 60%", pair)  # 40 misses, each 3/4 right


def test_the_disputed_categories_of_a_multi_label_item_stand_out(service, admin, project):
    service.score(project, [("i", "ana", ["both", "one"]), ("i", "ben", ["both"])])
    assert re.findall(r'class="disputed">(\w+)', admin.read(f"{project}/items")) == ["one"]


@pytest.mark.both_databases
def test_a_failed_test_message_is_no_undelivered_alert(service, admin, project):
    channel = service.ok("POST", f"{project}/channels", {"kind": "webhook", "url": f"http://127.0.0.1:{free_port()}"})
    assert service.ok("POST", f"{project}/channels/{channel['id']}/test")["state"] == "failed"
    assert "could not be delivered" not in admin.read(f"{project}/alerts")


def test_a_channel_from_another_secret_key_does_not_look_healthy(service, admin, project, receiver):
    receiver.subscribe(service, project)
    assert "Alerts cannot be sent" not in admin.read(project)
    with service.runtime.database.write() as connection:
        connection.execute(
            channels.update().values(encrypted_settings=Vault(Settings(secret_key="k" * 32)).encrypt("{}"))
        )
    assert "Alerts cannot be sent" in admin.read(project)
