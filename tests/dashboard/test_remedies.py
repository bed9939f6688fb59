"""A fault's card links to the place where it is put right."""

import html
import re

from kappawatch.alerting import data_faults
from kappawatch.alerting.notifications import Finding
from kappawatch.dashboard import remedies
from kappawatch.dashboard.links import Links
from kappawatch.domain import clock
from kappawatch.store.projects import faults, projects
from tests.dashboard.support import Visitor, team, token


def test_every_fault_has_a_remedy_that_opens_at_its_place(service, admin, project):
    service.score(project, team(n=30))
    kinds = [value for name, value in vars(data_faults).items() if re.fullmatch("[A-Z][A-Z_]+", name)]
    assert {"codes", "scale", "one answer"} < set(kinds)
    addresses = set()
    for kind in kinds:
        fault = Finding(kind="fault", subject=[kind], question="label", status="insufficient", message="", path="")
        found = remedies.of_fault(fault, Links("reviews"), manages=True)
        assert found, kind
        addresses |= {address for _, address in found}
    for address in addresses:
        path, _, anchor = address.partition("#")
        assert f'id="{anchor or "main"}"' in admin.read(path), address


def test_a_card_and_a_banner_link_only_to_what_the_visitor_may_open(service, admin, project, runtime):
    service.post_labels(project, team(n=60))
    service.ok("PUT", f"{project}/questions/label", {"categories": ["yes", "no"]})
    with runtime.database.write() as connection:
        faults.report(connection, projects.get(connection, "reviews").id, "toy webhook", "It is off.", clock.now())
    service.tick("recompute")
    page = html.unescape(admin.read(f"{project}/alerts"))
    assert f'href="{project}/settings?question=label#questions">Declare the question' in page
    assert page.count(f'href="{project}/sources#current">Check the sources') == 2
    with Visitor(service, token(service, project, "read")) as reader:
        assert not re.search("/settings|/sources", reader.read(f"{project}/alerts"))
