"""axe-core finds nothing serious on any page."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from kappawatch.dashboard.app import ROUTERS
from tests.dashboard.support import sign_in, team
from tests.scoring.test_regions import span
from tests.support.receivers import Reply
from tests.support.servers import missing

AXE = Path(__file__).parents[2] / ".venv" / "axe.min.js"
P = "/projects/reviews"

# A new route fails the first test until one of these addresses opens it.
SIGN_IN, OWN_PAGE, PREVIEW = "/sign-in", "/me", f"{P}/previews/1"
PAGES = [
    "/",
    "/planner",
    P,
    f"{P}/alerts",
    f"{P}/raters",
    f"{P}/rater?rater=dee",
    f"{P}/pairs",
    f"{P}/pair?a=ana&b=dee",
    f"{P}/categories",
    f"{P}/category?category=yes",
    f"{P}/slices",
    f"{P}/teams",
    f"{P}/items?a=ana&b=ben",
    f"{P}/items?question=spans",
    f"{P}/items?question=boxes",
    f"{P}/review",
    f"{P}/review?question=tags",
    f"{P}/rulings",
    f"{P}/export",
    f"{P}/next",
    f"{P}/planner",
    f"{P}/report",
    f"{P}/report/file?question=label&examples=2",
    f"{P}/sources",
    f"{P}/settings",
    f"{P}/settings/rater/erase?rater=dee",
    f"{P}/settings/question/delete?question=tags",
    f"{P}/delete",
]
ERROR_PAGE = f"{P}/rater?rater=nobody"
NOT_A_PAGE = re.compile(r".*(\.csv|/pulse|/final/export|/alerts/.*/items)")

# Each finding needs only one of these, so two looks cover both widths and both sets of colours.
LOOKS = (("light", 1200), ("dark", 380))
RUN_AXE = """async () => {
  for (const section of document.querySelectorAll("details")) section.open = true;
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  return violations.flatMap(({ id, nodes }) => nodes
    .filter(({ impact }) => impact === "serious" || impact === "critical").slice(0, 3)
    .map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`));
}"""


def test_every_page_is_among_those_that_are_checked():
    paths = [urlsplit(address).path for address in (*PAGES, SIGN_IN, OWN_PAGE, PREVIEW)]
    routes = [route for router in ROUTERS for route in router.routes if "GET" in route.methods]
    pages = [route for route in routes if not NOT_A_PAGE.fullmatch(route.path)]
    assert [route.path for route in pages if not any(map(route.path_regex.match, paths))] == []


@pytest.fixture
def findings_on(page):
    """Returns what is serious on the page in view."""
    if not AXE.exists():
        missing("axe-core is not installed: apt-get install npm, and then make axe")
    page.add_init_script(path=AXE)

    def findings_on():
        found = []
        for colours, width in LOOKS:
            page.emulate_media(color_scheme=colours, reduced_motion="reduce")
            page.set_viewport_size({"width": width, "height": 700})
            found += [f"{page.url}, {colours}: {finding}" for finding in page.evaluate(RUN_AXE)]
        return found

    return findings_on


def fill(service, receiver):
    """Gives a project something for every page to show."""
    service.create_project("reviews", title="Reviews")
    service.create_project("empty")
    for rater, vendor in (("ana", "acme"), ("ben", "acme"), ("cy", "bolt"), ("dee", "bolt")):
        service.ok("PUT", f"{P}/raters/{rater}", {"team": vendor})
    service.post_labels(P, [row | {"item_attributes": {"batch": str(len(row["item"]))}} for row in team(n=60)])
    box = {"label": "car", "x": 0, "y": 0, "width": 50, "height": 25}
    answers = {
        "tags": (["a", "b"], ["a"]),
        "spans": ([span(0, 4), span(8, 12)], [span(0, 4)]),
        "boxes": ([box, box | {"x": 60}], [box]),
    }
    for question, values in answers.items():
        for rater, value in zip(("ana", "ben"), values, strict=True):
            service.post_labels(P, [{"item": "item-0", "question": question, "rater": rater, "value": value}])
    service.ok("POST", f"{P}/markers", {"note": "Guideline v2"})
    service.ok("POST", f"{P}/rulings", {"question": "label", "item": "item-1", "value": "no", "note": "See rule 3."})
    receiver.subscribe(service, P)
    receiver.replies = [Reply(410)]
    service.tick()


def test_axe_finds_nothing_serious_on_any_page(service, page, receiver, findings_on):
    page.goto(SIGN_IN)
    found = findings_on()
    sign_in(page)
    found += findings_on()  # the welcome

    fill(service, receiver)
    for address in PAGES:
        assert page.goto(address).ok, address
        found += findings_on()
    assert page.goto(ERROR_PAGE).status == 404
    assert "404" in page.complaints.pop()
    found += findings_on()

    page.goto(f"{P}/sources")
    rows = b"item,rater,value\n1,ana,yes\n1,ben,no\n2,ana,NA\n2,ben,no\n"
    page.locator("[name=file]").set_input_files({"name": "more.csv", "mimeType": "text/csv", "buffer": rows})
    page.get_by_role("button", name="Preview").click()
    page.wait_for_url(f"**{PREVIEW}*")
    found += findings_on()
    page.locator("#question button").first.click()
    page.locator("#counts").wait_for()
    found += findings_on()

    page.goto(f"{P}/settings")
    page.get_by_text("Let a rater see their own scores").click()
    page.locator("#rater-token").get_by_label("Rater").fill("dee")
    page.get_by_role("button", name="Make their token").click()
    secret = page.locator("#notices pre").inner_text()
    found += findings_on()
    page.goto("about:blank")  # or the open page would notice, and load itself again
    page.context.clear_cookies()
    page.goto(SIGN_IN)
    page.get_by_label("Token").fill(secret)
    page.keyboard.press("Enter")
    page.wait_for_url(f"**{OWN_PAGE}")
    found += findings_on()
    assert not found, "\n".join(found)

    page.locator("main").evaluate("main => main.append(document.createElement('button'))")
    assert "button-name" in findings_on()[0]
