"""Every kind of alert leads to a page that shows it, also for someone who must sign in first."""

import html
import re

import pytest

from kappawatch.domain import clock
from kappawatch.store.projects import faults, projects
from tests.dashboard.support import Visitor, team, token, words
from tests.support.data import Team, from_table

QUESTION = "tone & style/1?"


def rare_category_missed():
    labels = Team(6, shares=(0.5, 0.3, 0.16, 0.04)).label(900, 0.9)
    return [x | {"value": "neutral"} if x["value"] == "rare" and n % 3 else x for n, x in enumerate(labels)]


def pair_apart():
    return [dict(zip(("item", "rater", "value"), row, strict=True)) for row in from_table([[60, 5], [45, 30]])]


# The alert's kind, whether it is against gold, the roles, and the labels that raise it.
CASES = {
    "project": ("project", False, {}, lambda: Team(4).label(300, 0.2)),
    "pair": ("pair", False, {}, pair_apart),
    "category": ("category", False, {}, rare_category_missed),
    "rater": ("rater", False, {}, team),
    "rater against gold": ("rater", True, {"ana": "gold"}, lambda: team(("ana", "ben", "dee"))),
    "model": ("model", False, {"dee": "model"}, team),
    "model against gold": ("model", True, {"ana": "gold", "dee": "model"}, lambda: team(("ana", "dee"))),
    "undeclared scale": ("fault", False, {}, lambda: team(categories=(1, 2, 3))),
}


def follow_signed_out(service, project, url):
    with Visitor(service) as visitor:
        form = visitor.get(url, follow_redirects=True).text
        wanted = html.unescape(re.search(r'name="next" value="([^"]+)"', form)[1])
        fields = {"token": token(service, project, "read"), "next": wanted}
        reply = visitor.post("/sign-in", data=fields, follow_redirects=True)
    assert (reply.status_code, reply.url) == (200, url)
    return reply.text


@pytest.mark.parametrize(("kind", "against_gold", "roles", "labels"), CASES.values(), ids=CASES)
def test_an_alerts_url_shows_the_alert_and_its_items(service, admin, project, kind, against_gold, roles, labels):
    for name, role in roles.items():
        service.ok("PUT", f"{project}/raters/{name}", {"role": role})
    service.post_labels(project, [{"item": "x", "rater": "ben", "value": "z", "question": "asked first"}])
    service.score(project, [label | {"question": QUESTION} for label in labels()], question=QUESTION)
    (alert,) = (x for x in service.all(f"{project}/alerts") if (x["kind"], x["against_gold"]) == (kind, against_gold))
    page = follow_signed_out(service, project, alert["url"])
    assert alert["message"] in words(page)
    assert ('class="item"' in page) == (kind != "fault")
    if counted := re.search(r"Read those (\d+ items)", alert["message"]):
        assert f'id="total">{counted[1]}<' in page
    for link in re.findall(r'href="([^"]+)">See the', page):
        assert alert["message"] in words(admin.read(html.unescape(link)))


def test_the_url_of_a_sources_fault_shows_it(service, project):
    with service.runtime.database.write() as connection:
        faults.report(connection, projects.get(connection, "reviews").id, "tool", "The tool is down.", clock.now())
    service.tick()
    (alert,) = service.all(f"{project}/alerts")
    assert "The tool is down." in follow_signed_out(service, project, alert["url"])
