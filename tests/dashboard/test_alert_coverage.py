"""The pages say why a confirmed subject has no alert, and why an alert has closed."""

import pytest

from tests.dashboard.support import words
from tests.support.data import Team


@pytest.mark.parametrize("page", ["", "/pair?a=r1&b=r0", "/category?category=positive"])
def test_a_symptoms_page_links_to_the_alert_that_covers_it(service, admin, project, page):
    service.ok("PUT", f"{project}/raters/r0", {"display_name": "<b>Zelda"})
    service.score(project, Team(3).label(600, r0=0.05, timed=False))
    (alert,) = service.all(f"{project}/alerts")
    html = admin.read(project + page)
    why = "It rests on a rater who is clearly worse than the others, at least in part."
    assert f"No alert of its own. {why} Covered by the alert: Rater <b>Zelda." in words(html)
    assert f'#alert-{alert["id"]}"' in html
    assert "No alert of its own" not in admin.read(f"{project}/rater?rater=r0")
    assert "No alert of its own" not in admin.read(f"{project}/pair?a=r1&b=r2")


def test_a_raters_page_says_that_the_window_is_too_old(service, admin, project):
    team = Team(3, days_ago=30)
    service.score(project, team.label(1500) + team.label(100, r0=0.05))
    said = words(admin.read(f"{project}/rater?rater=r0&window=recent"))
    assert "over seven days old, so it shows the past and not a drift. No other alert covers it." in said


def test_a_team_alert_that_closes_by_excluding_its_raters_says_so(service, admin, project):
    service.score(project, Team(5, per_item=5).label(300, 0.86, r0=0.05, r1=0.05, timed=False))
    for name in ("r0", "r1"):
        service.ok("PUT", f"{project}/raters/{name}", {"excluded": True})
    service.score(project)
    said = words(admin.read(f"{project}/alerts"))
    assert "Closed: raters left out" in said
    assert "r0 and r1 have been excluded from the scores." in said
