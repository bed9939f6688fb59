"""The review queue and the rulings, as pages."""

import csv
import html
import re

from playwright.sync_api import expect

from tests.dashboard.support import Visitor, sign_in, team, token, words
from tests.support.service import ADMIN_TOKEN

LISTS = ("pairs", "raters", "categories", "confusions", "flags")


def agreement(service, project):
    service.tick("recompute")
    scores = {window: service.ok("GET", f"{project}/scores", window=window) for window in ("all", "recent")}
    for each in scores.values():
        del each["computed_at"], each["n_adjudications"]
    return scores, [service.all(f"{project}/{name}") for name in LISTS]


def test_from_an_alert_through_the_queue_to_a_data_set_that_holds_the_rulings(service, project, page, receiver):
    receiver.subscribe(service, project)
    service.post_labels(project, team())
    service.tick()
    before = agreement(service, project)
    (alert,) = receiver.notifications()[0]["data"]["alerts"]
    page.goto(alert["url"])
    sign_in(page)
    n_items = int(page.locator("#total").inner_text().split()[0])
    page.get_by_role("link", name="Settle these items").click()

    def shown(n_left):
        expect(page.locator("#total")).to_have_text(f"{n_left} items")
        expect(page.locator("form[aria-busy]")).to_have_count(0)
        return page.locator(".turn .id").inner_text()

    first = shown(n_items)
    page.wait_for_load_state()  # the shortcuts need the script
    page.keyboard.press("n")
    page.keyboard.type("1 star, but <b>sarcastic</b>")
    page.keyboard.press("Escape")
    page.keyboard.press("1")
    second = shown(n_items - 1)
    page.get_by_role("button", name=re.compile("yes")).click()
    third = shown(n_items - 2)
    page.keyboard.press("3")
    shown(n_items - 3)
    page.keyboard.press("u")
    assert shown(n_items - 2) == third
    page.keyboard.press("s")
    expect(page.locator(".turn .id")).not_to_have_text(third)

    page.get_by_role("link", name="Rulings", exact=True).click()
    page.locator("#categories").get_by_role("link", name="maybe").click()
    expect(page.locator("#rulings .item")).to_have_text([re.compile(f"{first}.*1 star, but <b>.*by admin", re.DOTALL)])

    page.get_by_role("link", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        rows = {row["item"]: row for row in csv.DictReader(file)}
    ruled = {item: row["value"] for item, row in rows.items() if row["decided_by"] == "adjudication"}
    assert (len(rows), ruled) == (150, {first: "maybe", second: "yes"})
    assert agreement(service, project) == before


def handed(visitor, project):
    found = re.search(r'name="item" value="([^"]*)"', visitor.read(f"{project}/review"))
    return found and html.unescape(found[1])


def test_two_people_get_different_items_and_neither_overwrites_the_other(service, admin, project, advance):
    service.post_labels(project, [(item, rater, rater) for item in ("one", "two") for rater in "ab"])
    mia_token = service.ok("POST", "/tokens", {"name": "Mia"})["token"]
    mia, third, reader = (Visitor(service, each) for each in (mia_token, ADMIN_TOKEN, token(service, project, "read")))
    assert "2 items to settle" in words(reader.read(f"{project}/review"))
    assert [handed(each, project) for each in (admin, mia, admin, third)] == ['"one"', '"two"', '"one"', None]
    assert "Someone else has what is left open" in words(third.read(f"{project}/review"))

    advance(minutes=11)
    assert handed(mia, project) == '"one"'
    mia.submit(f"{project}/rulings", {"item": '"one"', "choice": '"a"'})
    late = admin.post(f"{project}/rulings", data={"item": '"one"', "choice": '"b"'})
    assert late.status_code == 409 and 'Mia has already settled "one" as "a"' in words(late.text)
    assert "Settled: a" in words(admin.read(f"{project}/items"))
    mia.post("/sign-out")
    assert handed(admin, project) == '"two"'
    service.post_labels(project, [("two", rater, None) for rater in "ab"])
    between_rulings = admin.get(f"{project}/review", headers={"Kappawatch-Script": "1"})  # which waits for no fit
    assert between_rulings.status_code == 200 and 'name="item"' not in between_rulings.text
    for each in (mia, third, reader):
        each.close()


def test_each_kind_of_question_offers_its_answers_and_takes_another(service, admin, project):
    def span(start, label="PER"):
        return {"label": label, "start": start, "end": start + 3}

    given = {
        "tags": [["x"], ["x", "y"], ["x"]],
        "size": [1.5, 2.5, 1.5],
        "names": [[span(0), span(10)], [span(0), span(20)], [span(10), span(20)]],
    }
    service.ok("PUT", f"{project}/questions/size", {"scale": "interval"})
    rows = [(name, f"r{n}", value) for name, values in given.items() for n, value in enumerate(values)]
    service.post_labels(project, [{"item": "i", "question": q, "rater": r, "value": v} for q, r, v in rows])

    offered = admin.read(f"{project}/review", question="names")
    buttons = re.findall(r'name="choice" value="([^"]*)"(.*?)</button>', offered, re.DOTALL)
    assert "The merged answer" in buttons[0][1]
    assert re.findall(r"[Aa]s (r\d)", words(offered)) == ["r0", "r1", "r2"]
    (as_r1,) = (html.unescape(value) for value, text in buttons if "As r1" in words(text))
    assert "Settle as ticked" in admin.read(f"{project}/review", question="tags")
    assert "Settle as typed" in admin.read(f"{project}/review", question="size")
    assert admin.post(f"{project}/rulings?question=size", data={"item": '"i"', "typed": "big"}).status_code == 422
    for question, fields, expected in (
        ("tags", {"several": "true", "ticked": ['"y"']}, ["y"]),
        ("size", {"typed": "2"}, "2"),
        ("names", {"choice": as_r1}, given["names"][1]),
    ):
        assert "Nothing to settle" in admin.submit(f"{project}/rulings?question={question}", {"item": '"i"', **fields})
        (final,) = service.all(f"{project}/final", question=question)
        assert (final["value"], final["decided_by"]) == (expected, "adjudication")
        assert "1 ruling " in words(admin.read(f"{project}/rulings", question=question))
