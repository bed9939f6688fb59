import csv
import re
from datetime import timedelta

from playwright.sync_api import expect
from typer.testing import CliRunner

from kappawatch.cli.report import app as report
from kappawatch.domain import clock
from tests.dashboard.support import sign_in, team

RATERS = ("a/b/../c?d=1&e#f", "\"quoted\" 'name' {{ 7*7 }}", "مريم الأولى", "<img src=x onerror=alert(1)>")
CATEGORIES = ("</td><script>alert(1)</script>", "שלום/עולם", "$x^2$ 100% 是")
QUESTION, NOTE, ITEM = "../<i>q</i>", "<b>$v2$</b> & שלום", "<b>/\"פריט'"


def as_file(path, labels):
    with path.open("w", encoding="utf-8", newline="") as file:
        columns = ["item", "rater", "value", "labeled_at", "item_text"]
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(labels)
    return path


def addresses(page, selector):
    return page.locator(selector).evaluate_all("links => links.map(link => link.href)")


def has_no_foreign_markup(page):
    expect(page.locator("main").locator("img, script, b, i:not([class])")).to_have_count(0)


def test_a_new_user_gets_from_a_file_to_an_alerts_items_and_silences_it(service, page, receiver, tmp_path):
    page.goto("/")
    sign_in(page)
    page.get_by_label("Short name").fill("reviews")
    page.get_by_role("button", name="Create the project").click()
    page.locator("[name=file]").set_input_files(as_file(tmp_path / "labels.csv", team()))
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Role of item_text").select_option(label="Item’s text")
    expect(page.locator("#chosen")).to_contain_text("--text item_text")
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#notices")).to_contain_text("Imported 600 labels")
    expect(page.locator("#loading")).to_be_visible()
    receiver.subscribe(service, "/projects/reviews")
    service.tick()
    expect(page.get_by_role("link", name="Read the items")).to_be_visible()
    expect(page.locator(".chart svg:visible .score circle")).to_have_count(3)  # 150 items, in runs of 50

    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("**/sign-in")
    (alert,) = receiver.notifications()[0]["data"]["alerts"]
    page.goto(alert["url"])
    sign_in(page)
    assert page.url == alert["url"]
    expect(page.locator(".item")).to_have_count(int(re.search(r"Read those (\d+) items", alert["message"])[1]))
    expect(page.locator(".item").first).to_contain_text("Text of item-")
    page.get_by_label("How long to silence it").select_option("for a week")
    page.get_by_role("button", name="Silence").press("Enter")
    expect(page.locator(".alert")).to_contain_text("Silenced by admin, ends in 7 days")
    assert service.ok("GET", f"/projects/reviews/alerts/{alert['id']}")["state"] == "silenced"


def test_awkward_names_stay_text_and_their_links_work(service, project, page):
    labels = [label | {"question": QUESTION} for label in team(RATERS, CATEGORIES, prefix=ITEM)]
    service.ok("PUT", project, {"title": RATERS[3]})
    service.ok("POST", f"{project}/markers", {"note": NOTE, "at": (clock.now() - timedelta(hours=1)).isoformat()})
    service.post_labels(project, [{"item": "x", "rater": "y", "value": "z", "question": "first"}, *labels])
    service.tick()
    page.goto("/")
    sign_in(page)
    page.get_by_role("link", name=RATERS[3]).click()
    expect(page.locator("#questions [aria-current]")).to_contain_text(QUESTION)
    expect(page.locator(".chart svg:visible text.label")).to_have_text(NOTE)
    assert sorted(page.locator(".heat thead th").all_text_contents()) == sorted(RATERS)
    has_no_foreign_markup(page)
    overview = page.url
    listed = dict(page.locator(".list th a").evaluate_all("links => links.map(link => [link.text, link.href])"))
    for name in (*RATERS, *CATEGORIES):
        page.goto(listed[name])
        expect(page.locator("h1")).to_have_text(name)
        has_no_foreign_markup(page)
    page.goto(overview)
    page.locator(".heat td a").first.click()
    expect(page.locator("h1")).to_contain_text(RATERS[3])
    cell = page.locator(".matrix .apart a").first
    count = int(cell.inner_text())
    cell.click()
    expect(page.locator(".item")).to_have_count(count)
    item = page.locator(".item").first
    expect(item.locator(".text")).to_contain_text(f"Text of {ITEM}-")
    number = item.locator(".id").text_content().removeprefix(f"{ITEM}-")
    expect(item.get_by_role("link", name="Open in the tool")).to_have_attribute(
        "href", f"https://tool.example/{number}"
    )
    page.goto(overview)
    page.get_by_role("link", name="Read the items").click()
    expect(page.locator("h1")).to_contain_text(
        f"{RATERS[3]} picks “{CATEGORIES[0]}” and the others pick “{CATEGORIES[1]}”"
    )
    has_no_foreign_markup(page)
    page.set_viewport_size({"width": 360, "height": 700})
    for section in addresses(page, ".tabs a"):
        page.goto(section)
        for tab in addresses(page, ".subtabs a") or [section]:
            page.goto(tab)
            has_no_foreign_markup(page)
            assert page.locator("html").evaluate("root => root.scrollWidth") == 360, tab
    page.locator(".subtabs").get_by_role("link", name="Settings").click()
    row = page.locator(".team li", has_text=RATERS[0])
    row.get_by_label("Role").select_option("Model")
    page.get_by_role("button", name="Save the raters").click()
    expect(page.locator("#notices")).to_contain_text("Saved")
    service.tick()
    assert [row["rater"] for row in service.all(f"{project}/raters", question=QUESTION, role="model")] == [RATERS[0]]


def test_a_page_refreshes_itself_and_keeps_scroll_focus_and_typing(service, project, page):
    service.score(project, team(("ana", "ben", "cy"), n=30)[::3])
    page.goto(f"{project}/settings")
    sign_in(page)
    page.get_by_text("Add a webhook").click()
    note = page.get_by_label("Note")
    note.fill("Half a no")
    place = note.bounding_box()["y"]
    assert page.locator("html").evaluate("root => root.scrollTop") > 0
    service.score(project, team())
    expect(page.locator(".tabs .count")).to_have_text("1")
    expect(page.locator(".team li")).to_have_count(4)  # three more rows above the field
    expect(note).to_be_focused()
    expect(note).to_have_value("Half a no")
    expect(page.locator("#add-webhook")).to_have_attribute("open", "")
    assert abs(note.bounding_box()["y"] - place) < 2
    page.keyboard.type("te\n")
    expect(page.locator("#markers li")).to_contain_text("Half a note")
    expect(note).to_have_value("")


def test_a_refused_upload_says_why_and_keeps_the_file(service, project, page, tmp_path):
    page.goto(f"{project}/sources")
    sign_in(page)
    page.locator("[name=file]").set_input_files(as_file(tmp_path / "labels.csv", team(n=5)))
    page.get_by_text("Add a codebook or a mapping").click()
    page.locator("[name=mapping]").set_input_files({"name": "m.toml", "mimeType": "text/plain", "buffer": b"absent"})
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#upload [role=alert]")).to_contain_text("m.toml")
    assert "422" in page.complaints.pop()  # Chromium logs every refusal
    page.locator("[name=mapping]").set_input_files([])
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#notices")).to_contain_text("Imported 20 labels")


def test_an_open_page_says_when_it_is_cut_off_and_leaves_when_its_token_is_revoked(service, project, page):
    made = service.ok("POST", f"{project}/tokens", {"role": "read"})
    page.goto(project)
    page.get_by_label("Token").fill(made["token"])
    page.keyboard.press("Enter")
    page.wait_for_url(f"**{project}")
    page.context.set_offline(True)
    expect(page.locator("#offline")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("#offline")).to_be_hidden()
    page.complaints[:] = [text for text in page.complaints if "ERR_INTERNET_DISCONNECTED" not in text]
    service.ok("DELETE", f"{project}/tokens/{made['id']}")
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()


def test_a_report_is_one_styled_file_that_links_nowhere(page, tmp_path):
    labels, path = as_file(tmp_path / "labels.csv", team(RATERS, CATEGORIES)), tmp_path / "report.html"
    assert CliRunner().invoke(report, [str(labels), "--text", "item_text", "--html", str(path)]).exit_code == 0
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(path.as_uri())
    assert requested == [path.as_uri()]
    for name in (*RATERS, *CATEGORIES):
        expect(page.locator(".list tbody th").get_by_text(name, exact=True)).to_be_visible()
    expect(page.locator(".card").first).to_have_css("border-top-left-radius", "12px")
    expect(page.locator(".chart svg:visible")).to_have_count(1)
    expect(page.locator("[href], [src], script, form")).to_have_count(0)
    expect(page.locator("main")).to_contain_text("Krippendorff’s α")
    expect(page.locator("main")).not_to_contain_text("Text of item")
    assert tmp_path.name not in path.read_text()


def test_a_report_is_never_written_over_a_file_of_labels(tmp_path):
    first, second = (as_file(tmp_path / name, team(n=5)) for name in ("a.csv", "b.csv"))
    before = first.read_bytes()
    assert "is not a web page" in str(CliRunner().invoke(report, ["--html", str(first), str(second)]).exception)
    assert first.read_bytes() == before


def test_a_report_of_a_crowd_keeps_every_rater(page, tmp_path):
    names = [f"rater {number}" for number in range(14)]
    labels, path = as_file(tmp_path / "labels.csv", team(names, n=30)), tmp_path / "report.html"
    assert CliRunner().invoke(report, [str(labels), "--html", str(path)]).exit_code == 0
    page.goto(path.as_uri())
    assert sorted(page.locator("[data-key=raters] tbody th:visible").all_text_contents()) == sorted(names)


def test_ticking_three_raters_stores_three_and_a_found_rater_is_erased(service, project, page):
    service.score(project, team(n=60))
    page.goto(f"{project}/settings")
    sign_in(page)
    for name in ("ana", "ben", "cy"):
        page.get_by_role("group", name=name).get_by_label("Excluded").check()
    page.get_by_role("button", name="Save the raters").click()
    expect(page.locator("#notices")).to_contain_text("Saved 3 raters")
    expect(page.locator("#change-raters input:checked")).to_have_count(3)

    page.goto(f"{project}/raters")
    page.get_by_label("Find").fill("dee")
    page.keyboard.press("Enter")
    expect(page.locator("#raters tbody tr")).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert len(download.value.path().read_text().splitlines()) == 2
    page.locator("#raters tbody").get_by_role("link", name="dee").click()
    page.get_by_role("link", name="Erase dee").click()
    page.get_by_role("button", name="Erase the rater and their labels").click()
    expect(page.locator("#notices")).to_contain_text("erased")
    expect(page.locator(".team li")).to_have_count(3)
