"""Changing, finding, downloading and deleting things on the dashboard."""

import csv
import html
import io
import re

import pytest

from tests.dashboard.support import Visitor, team, token, words


def as_shown(page, action):
    """The fields that a form sends if nothing is typed."""
    form = re.search(rf'<form[^>]* method="post" action="{action}(\?[^"]*)?".*?</form>', page, re.DOTALL)[0]
    fields = {}
    for tag in re.findall(r"<input[^>]*>", form):
        given = dict(re.findall(r'(\w+)="([^"]*)"', tag))
        if given["type"] != "checkbox" or " checked" in tag:
            fields[given["name"]] = html.unescape(given.get("value", ""))
    for name, options in re.findall(r'<select name="([^"]*)">(.*?)</select>', form):
        fields[name] = (re.search(r'value="([^"]*)" selected', options) or re.search(r'value="([^"]*)"', options))[1]
    return fields


def test_one_save_stores_every_rater_that_was_edited_and_no_other(service, admin, project):
    service.post_labels(project, [("1", name, "a") for name in ("a.1", "b", "c", "d", "e")])
    service.ok("PUT", f"{project}/raters/e", {"excluded": True})
    path = f"{project}/settings/raters"
    fields = as_shown(admin.read(f"{project}/settings"), path)
    row = {value: name.removeprefix("rater") for name, value in fields.items() if name.startswith("rater.")}
    service.ok("PUT", f"{project}/raters/d", {"excluded": True})
    service.ok("PUT", f"{project}/raters/b", {"team": "acme"})
    assert "No rater was changed" in admin.submit(path, fields)

    fields |= {f"excluded{row[name]}": "true" for name in ("a.1", "b", "c")}
    del fields[f"excluded{row['e']}"]
    assert admin.post(path, data=fields | {f"role{row['d']}": "boss"}).status_code == 422
    assert not service.ok("PUT", f"{project}/raters/b", {})["excluded"]
    assert "Saved 4 raters" in admin.submit(path, fields)
    stored = {name: service.ok("PUT", f"{project}/raters/{name}", {}) for name in row}
    assert {name for name, rater in stored.items() if rater["excluded"]} == {"a.1", "b", "c", "d"}
    assert stored["b"]["team"] == "acme"


def test_saving_thresholds_keeps_what_another_tab_has_changed(service, admin, project):
    service.ok("PUT", project, {"min_overlap": 30, "kind_thresholds": {"rater": 0.4}})
    service.ok("PUT", f"{project}/questions/label", {"scale": "nominal"})
    page = admin.read(f"{project}/settings")
    service.ok("PUT", project, {"threshold": 0.8, "alert_on": "low", "kind_thresholds": {"rater": 0.3, "team": 0.2}})
    service.ok("PUT", f"{project}/questions/label", {"scale": "multilabel"})

    typed = {"min_overlap": "", "threshold_of_pair": "0.5"}
    admin.submit(f"{project}/settings", as_shown(page, f"{project}/settings") | typed)
    saved = service.ok("GET", project)
    assert (saved["threshold"], saved["alert_on"], saved["min_overlap"] == 30) == (0.8, "low", False)
    assert saved["kind_thresholds"] == {"rater": 0.3, "team": 0.2, "pair": 0.5}
    path = f"{project}/settings/question"
    admin.submit(f"{path}?question=label", as_shown(page, path) | {"threshold": "0.7"})
    assert [(row["scale"], row["threshold"]) for row in service.all(f"{project}/questions")] == [("multilabel", 0.7)]


def test_an_acknowledgement_is_taken_back_and_reminders_start_again(service, admin, project, receiver, advance):
    service.ok("PUT", project, {"remind_hours": 1})
    receiver.subscribe(service, project)
    service.score(project, team(n=90))
    path = f"{project}/alerts/{service.all(f'{project}/alerts')[0]['id']}"
    deliveries = f"{project}/channels/{service.all(f'{project}/channels')[0]['id']}/deliveries"
    assert "Take back the acknowledgement" in admin.submit(f"{path}/acknowledge")
    assert "Take back the acknowledgement" not in admin.submit(f"{path}/acknowledge/take-back")
    service.ok("POST", f"{path}/acknowledge")
    advance(hours=2)
    service.tick()
    n_sent = len(service.all(deliveries))
    alert = service.ok("DELETE", f"{path}/acknowledge")
    assert (alert["state"], alert["acknowledged_by"]) == ("firing", None)
    service.tick()
    assert len(service.all(deliveries)) == n_sent + 1


def test_a_rater_is_erased_and_a_project_deleted_only_after_a_confirmation(service, admin, project):
    service.post_labels(project, [("1", "ana", "a"), ("1", "ben", "a")])
    erasure, deletion = f"{project}/settings/rater/erase?rater=ana", f"{project}/delete"
    assert {erasure, deletion} <= set(re.findall(r'href="([^"]*)', admin.read(f"{project}/settings")))
    assert "Erase ana?" in words(admin.read(erasure))
    assert "1 question and 2 raters" in words(admin.read(deletion))
    service.post_labels(project, [("1", "ana", "b"), ("2", "ana", "a"), ("2", "ana", None)])
    service.post_labels(project, [{"item": item, "rater": "ana", "value": "a", "question": "tone"} for item in "123"])
    service.post_labels(service.create_project("other"), [("1", "ana", "a")])
    assert "their 4 labels" in words(admin.read(erasure))
    assert "with 5 labels" in words(admin.read(deletion))
    assert "its 3 labels" in words(admin.read(f"{project}/settings/question/delete", question="tone"))
    service.ok("DELETE", "/projects/other")
    assert "has been erased" in admin.submit(erasure)
    assert admin.post(deletion, data={"slug": "review"}).status_code == 422
    assert [row["rater"] for row in service.all(f"{project}/labels")] == ["ben"]
    assert "has been deleted" in admin.submit(deletion, {"slug": "reviews"})
    assert service.all("/projects") == []


def test_the_list_of_projects_downloads_as_it_is_filtered(service, admin, project):
    alpha = service.score(project, team(n=60))["krippendorff_alpha"]["value"]
    service.create_project("other", title="=Other")

    def download(visitor, path):
        link = html.unescape(re.search(r'href="([^"]+)">Download CSV', visitor.read(path))[1])
        return list(csv.DictReader(io.StringIO(visitor.read(link).removeprefix("\ufeff"))))

    first, second = download(admin, "/")
    assert (first["slug"], first["n_open_alerts"], float(first["krippendorff_alpha.value"])) == ("reviews", "1", alpha)
    assert (second["title"], second["status"]) == ("'=Other", "insufficient")
    assert download(admin, "/?find=oth&sort=name") == [second]
    with Visitor(service, token(service, project, "read")) as reader:
        assert download(reader, "/") == [first]


def listed(page):
    return re.findall(r'<tr data-key="([^"]+)"', page)


@pytest.mark.both_databases
@pytest.mark.both_databases
def test_lists_are_searched_filtered_and_sorted_by_their_address(service, admin, project):
    service.ok("PUT", f"{project}/raters/cy", {"display_name": "Émile"})
    service.score(project, team(("ana", "ben", "cy", "dee"), n=120))
    raters, pairs = f"{project}/raters", f"{project}/pairs"
    assert listed(admin.read(raters))[0] == listed(admin.read(raters, sort="highest"))[-1] == "dee"
    assert listed(admin.read(raters, sort="name", find="", status="")) == ["ana", "ben", "dee", "cy"]
    assert listed(admin.read(raters, find=" éMIL")) == ["cy"]
    assert listed(admin.read(raters, status="confirmed")) == ["dee"]
    assert listed(admin.read(pairs, find="dee ana")) == ["ana dee"]
    assert listed(admin.read(pairs, status="ok", sort="name")) == ["ana ben", "ana cy", "ben cy"]
    lowest_first = [f"{row['a']} {row['b']}" for row in service.all(pairs)]
    assert listed(admin.read(pairs, sort="highest")) == lowest_first[::-1]
    assert listed(admin.read(pairs, start=4)) == lowest_first[4:]
    assert listed(admin.read(pairs, find="éMIL", sort="name", start=1)) == ["ben cy", "cy dee"]
    assert "3 pairs found" in admin.read(pairs, status="confirmed", start=2)
    assert listed(admin.read(f"{project}/categories", find="y", sort="name")) == ["maybe", "yes"]
    for name in ("raters", "pairs", "categories"):
        assert "Nothing matches" in admin.read(f"{project}/{name}", find="nobody")
    assert "window=recent&amp;find=a" in admin.read(raters, find="a")
    assert [row["rater"] for row in csv.DictReader(admin.read(f"{raters}.csv", find="DE").splitlines())] == ["dee"]

    service.create_project("empty", title="Drafts")
    for asked, slugs in (
        ({"find": "draft"}, ["empty"]),
        ({"status": "ok"}, []),
        ({"sort": "name"}, ["empty", "reviews"]),
    ):
        assert re.findall(r'href="/projects/(\w+)"', admin.read("/", **asked)) == slugs


def test_a_reader_downloads_every_list_as_the_api_gives_it(service, project):
    for rater, vendor in (("ana", "a"), ("ben", "a"), ("cy", "b"), ("dee", "b")):
        service.ok("PUT", f"{project}/raters/{rater}", {"team": vendor})
    labels = team(n=90)
    service.score(project, [row | {"item_attributes": {"half": str(len(row["item"]))}} for row in labels])
    service.ok("POST", f"{project}/rulings", {"item": "item-1", "value": "no"})
    service.tick()
    with Visitor(service, token(service, project, "read")) as reader:
        for name in [
            "labels",
            "raters",
            "pairs",
            "categories",
            "slices",
            "teams",
            "items",
            "review",
            "rulings",
            "alerts",
        ]:
            page = reader.read(f"{project}/{'export' if name == 'labels' else name}")
            (address,) = re.findall(rf'href="({project}/{name}\.csv[^"]*)"', page)
            rows = reader.read(html.unescape(address)).splitlines()
            by_api = service.get(f"{project}/{'disagreements' if name == 'items' else name}", params={"format": "csv"})
            assert len(rows) > 1, name
            assert sorted(rows) == sorted(by_api.text.splitlines()), name


def test_every_page_keeps_the_question_and_the_window_in_its_tabs(service, admin, project):
    service.post_labels(project, [row | {"question": name} for row in team(n=60) for name in ("a", "b")])
    service.tick()
    view = "question=b&window=recent"
    assert f"{project}/pair?{view}&a=" in html.unescape(admin.read(f"{project}/pairs?{view}"))
    for name in ("alerts?", "sources?", "settings?", "pair?a=ana&b=ben&"):
        assert f'href="{project}/raters?{view}"' in html.unescape(admin.read(f"{project}/{name}{view}")), name
    assert '<option value="b" selected>' in admin.read(f"{project}/raters?{view}")
    assert f'href="{project}/raters"' in admin.read(f"{project}/settings?question=deleted")
