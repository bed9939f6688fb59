"""A lead's everyday jobs, and what the page's script does for them. The tests share one browser and one service."""

import csv
import itertools
import re
import shutil
import threading

import pytest
from playwright.sync_api import expect

from kappawatch.dashboard.app import create_app
from kappawatch.domain import clock
from kappawatch.intake.imports import uploads
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.store.imports import imports
from kappawatch.store.projects import projects
from tests.dashboard.support import Visitor, team
from tests.support.service import ADMIN_TOKEN, Service

PHONE = {"width": 380, "height": 640}
_numbers = itertools.count(1)


@pytest.fixture(scope="module")
def service(sqlite_template, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    url = f"sqlite:///{shutil.copy(sqlite_template, folder / 'test.sqlite3')}"
    runtime = Runtime(Settings(database_url=url, data_folder=folder, admin_token=ADMIN_TOKEN, max_lag_seconds=0))
    service = Service(runtime, create_app)
    yield service
    service.stop()
    runtime.database.close()


@pytest.fixture
def project(service):
    return service.create_project(f"job-{next(_numbers)}")


@pytest.fixture
def page(page, service):
    """Signed in as the admin."""
    with Visitor(service, ADMIN_TOKEN) as admin:
        page.context.add_cookies([{"name": n, "value": v, "url": service.address} for n, v in admin.cookies.items()])
    return page


def press(page, name):
    button = page.get_by_role("button", name=name, exact=True)
    button.wait_for()
    page.wait_for_load_state()  # until the script has loaded, a form is sent without it
    button.press("Enter")


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_text(encoding="utf-8-sig")


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


def test_the_labels_the_final_labels_and_the_report_are_downloaded(service, project, page):
    service.score(project, team(n=30))
    page.goto(f"{project}/export")
    assert len(rows_of(downloaded(page, page.locator("#labels").get_by_role("link", name="Download CSV")))) == 120
    assert len(rows_of(downloaded(page, page.get_by_role("button", name="Download")))) == 30
    page.get_by_role("link", name="Report", exact=True).click()
    assert "Krippendorff" in downloaded(page, page.get_by_role("button", name="Download"))


def test_a_question_and_a_project_are_deleted_after_a_page_that_says_what_goes(service, project, page):
    service.post_labels(project, [row | {"question": name} for row in team(n=5) for name in ("tone", "topic")])
    page.goto(f"{project}/settings?question=tone")
    page.get_by_role("link", name="Delete the question…").click()
    expect(page.locator("main")).to_contain_text("20 labels")
    press(page, "Delete the question and its labels")
    expect(page.locator("#notices")).to_contain_text("have been deleted")
    assert service.ok("GET", project)["questions"] == ["topic"]

    page.get_by_role("link", name="Delete the project…").click()
    expect(page.locator("main")).to_contain_text("4 raters")
    page.get_by_label("to confirm").fill("another")
    press(page, "Delete the project and its labels")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was deleted")
    assert "422" in page.complaints.pop()
    page.get_by_label("to confirm").fill(project.removeprefix("/projects/"))
    press(page, "Delete the project and its labels")
    expect(page.locator("#notices")).to_contain_text("The project has been deleted")
    assert service.get(project).status_code == 404


def test_an_acknowledgement_is_taken_back_and_the_focus_stays_in_place(service, project, page):
    service.score(project, team(n=90))
    page.goto(f"{project}/alerts")
    press(page, "Acknowledge")
    expect(page.get_by_role("button", name="Take back the acknowledgement")).to_be_focused()
    assert service.all(f"{project}/alerts")[0]["state"] == "acknowledged"
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Acknowledge", exact=True)).to_be_focused()
    assert service.all(f"{project}/alerts")[0]["state"] == "firing"

    page.goto(f"{project}/review")
    page.locator(".choices button").first.press("Enter")
    expect(page.locator("#notices")).to_contain_text("Settled")
    expect(page.get_by_label("The item to settle")).to_be_focused()


def test_the_question_is_switched_on_a_list_and_every_page_keeps_it_with_the_window(service, project, page):
    service.post_labels(project, [row | {"question": name} for row in team(n=40) for name in ("tone", "topic")])
    service.tick("recompute")
    page.goto(f"{project}/pairs?window=recent")
    page.get_by_label("Question to show").select_option("topic")
    press(page, "Switch the question")
    expect(page.locator("#heading")).to_contain_text("Question topic")
    expect(page.get_by_role("button", name="Switch the question")).to_be_focused()
    page.get_by_role("link", name="ana and ben", exact=True).click()
    for tab in ("Alerts", "Setup", "Settings", "Scores"):
        page.locator("header.top").get_by_role("link", name=tab).click()
    expect(page.locator("#heading")).to_contain_text("Question topic")
    expect(page.get_by_role("link", name="Recent", exact=True)).to_have_attribute("aria-current", "true")


def test_a_long_list_is_skipped_searched_filtered_and_sorted(service, project, page):
    names = [f"r{number:02}" for number in range(18)]
    service.score(project, team(names, n=40))
    page.goto(f"{project}/raters")
    shown = page.locator("#raters tbody th a")
    expect(shown.first).to_have_text("r17")
    page.get_by_label("Order").select_option("Name")
    press(page, "Show")
    expect(shown).to_have_text(names)
    page.get_by_label("Status").select_option("Confirmed low")
    page.get_by_label("Find").fill("r1")
    page.keyboard.press("Enter")
    expect(shown).to_have_text(["r17"])
    expect(page.get_by_label("Find")).to_be_focused()
    assert "find=r1&status=confirmed&sort=name" in page.url

    page.goto(f"{project}/settings")
    page.get_by_role("button", name="Find").focus()
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Skip this list")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Save the raters")).to_be_focused()


def test_saving_thresholds_keeps_another_tabs_change_and_a_refusal_comes_into_view(service, project, page):
    page.set_viewport_size(PHONE)
    page.goto(f"{project}/settings")
    page.get_by_label("Shared items needed").fill("30")
    service.ok("PUT", project, {"threshold": 0.8})
    page.keyboard.press("Enter")
    expect(page.locator("#notices")).to_contain_text("Saved")
    saved = service.ok("GET", project)
    assert (saved["threshold"], saved["min_overlap"]) == (0.8, 30)

    page.get_by_label("Title").fill("x" * 20_000)
    expect(page.get_by_role("button", name="Save", exact=True)).not_to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Title")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    assert "422" in page.complaints.pop()
    page.goto("/planner?kappa1=0.6")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("has_clipboard", [True, False], ids=["https", "http"])
def test_a_token_is_copied_and_outlasts_the_next_notice(service, project, page, has_clipboard):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{project}/settings")
    if not has_clipboard:
        page.evaluate("Object.defineProperty(navigator, 'clipboard', { value: undefined })")
    press(page, "Make a token")
    expect(page.get_by_role("button", name="Copy")).to_be_focused()
    secret = page.locator("#notices pre").inner_text()
    note = page.get_by_label("Note")
    note.fill("Guideline v2")
    page.keyboard.press("Enter")
    expect(page.locator(".notice")).to_contain_text([secret, "The marker has been added"])
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    page.get_by_role("button", name="Close").first.press("Enter")
    expect(page.locator("#notices")).not_to_contain_text(secret)
    expect(note).to_be_focused()
    page.keyboard.press("Control+V")
    expect(note).to_have_value(secret)


def test_a_new_project_is_offered_above_the_list_and_its_short_name_follows_the_title(service, project, page):
    page.goto("/")
    opener = page.get_by_text("New project")
    assert opener.bounding_box()["y"] < page.locator("#projects").bounding_box()["y"]
    opener.click()
    title, short_name = page.get_by_label("Title"), page.get_by_label("Short name")
    title.fill(" Café reviews (2nd round)! ")
    expect(short_name).to_have_value("cafe-reviews-2nd-round")
    short_name.fill("cafes")
    title.fill("Cafés")
    expect(short_name).to_have_value("cafes")
    press(page, "Create the project")
    page.wait_for_url("**/projects/cafes/sources")
    assert service.ok("GET", "/projects/cafes")["title"] == "Cafés"


def test_an_upload_and_its_import_show_how_far_they_are(service, project, page, monkeypatch):
    may_go_on, run = threading.Semaphore(0), uploads.run
    monkeypatch.setattr(uploads, "run", lambda *given: may_go_on.acquire(timeout=60) and run(*given))
    rows = "item,rater,value\n" + "".join(f"{n},{rater},{'ab'[n % 2]}\n" for n in range(5) for rater in ("ana", "ben"))
    page.goto(f"{project}/sources")
    content = (rows + "\n" * 100_000).encode()
    page.locator("[name=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": content})
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 10_000}
    network.send("Network.emulateNetworkConditions", slow)
    press(page, "Preview")
    status = page.locator(".waiting").get_by_role("status")
    expect(status).to_have_text(re.compile(r"Uploading… [1-9]\d?%"))
    network.send("Network.emulateNetworkConditions", slow | {"uploadThroughput": -1})
    expect(status).to_have_text("Reading the files…")
    may_go_on.release()

    press(page, "Import")
    expect(status).to_have_text("Importing…")
    with service.runtime.database.write() as connection:  # ten labels are written too quickly to be watched
        project_id = projects.get(connection, project.removeprefix("/projects/")).id
        begun = imports.begin_anyway(connection, project_id, "digest", "a.csv", 10, clock.now())
        imports.advance(connection, begun, 4, clock.now())
    expect(status).to_have_text("Importing… 40%")
    may_go_on.release()
    expect(page.locator("#notices")).to_contain_text("Imported 10 labels")


def test_what_is_typed_while_a_preview_is_read_again_is_kept_and_applied(service, project, page):
    rows = "item,rater,value\n" + "".join(f"{n},{rater},{'ab'[n % 2]}\n" for n in range(5) for rater in ("ana", "ben"))
    page.goto(f"{project}/sources")
    page.locator("[name=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": rows.encode()})
    press(page, "Preview")
    page.get_by_text("More settings").click()
    held = []
    page.route("**/menus", lambda route: held.append(route), times=1)
    page.get_by_label("Name of the question").fill("tone")
    page.get_by_label("Values that mean no label").fill("skipped")
    page.get_by_label("Letter case tells raters apart").check()
    held.pop().continue_()
    for flag in ("--question tone", "--missing skipped", "--exact-names"):
        expect(page.locator("#chosen")).to_contain_text(flag)
    expect(page.get_by_label("Values that mean no label")).to_have_value("skipped")
