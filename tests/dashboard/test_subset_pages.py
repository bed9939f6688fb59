"""Slices and teams on the dashboard."""

import html
import re

from tests.alerting.test_neglect import SHARES, missing_it
from tests.dashboard.support import words
from tests.support import vendors
from tests.support.data import Team


def test_a_low_slice_shows_wherever_the_status_does_and_its_counts_open_that_many_items(service, project, admin):
    assert "/slices" not in admin.read(project)
    assert service.score(project, vendors.labels(japanese=0.2))["status"] == "ok"
    for team in ("acme", "bolt"):
        members = "\n".join(name for name, own in vendors.TEAM_OF.items() if own == team)
        admin.submit(f"{project}/settings/team", {"team": team, "raters": members})
    assert admin.post(f"{project}/settings/team", data={"team": "acme", "raters": "r1\nnobody"}).is_client_error
    service.tick("recompute")
    assert {row["rater"]: row["team"] for row in service.all(f"{project}/raters")} == vendors.TEAM_OF

    assert "OK only overall Low slice" in words(admin.read("/"))
    overview = words(admin.read(project))
    assert "The team agrees well enough overall, but" in overview
    assert "Slice language “ja”" in overview
    assert "That is the kappa paradox" in words(admin.read(f"{project}/slices"))

    for page, window in (("slices", "all"), ("slices", "recent"), ("teams", "recent")):
        counts = re.findall(
            r'href="([^"]+/items[^"]+)"><bdi>(\d+)</bdi>', admin.read(f"{project}/{page}", window=window)
        )
        assert len(counts) == 3
        for address, count in counts[:2]:
            assert f'<span id="total">{count} items</span>' in admin.read(html.unescape(address))

    deletion = f"{project}/settings/attribute/delete?question=label&attribute=language"
    assert html.escape(deletion) in admin.read(f"{project}/slices", attribute="language")
    admin.submit(deletion)
    service.tick("recompute")
    assert service.all(f"{project}/slices") == []
    assert "No scored item has that value now" in service.all(f"{project}/alerts")[0]["message"]


def test_a_rater_who_has_the_name_of_a_neglected_category_has_no_part_in_it(service, project, admin):
    # A tool numbers its users, and categories are often numbers too.
    labels = missing_it(Team(4, shares=SHARES).label(1500, timed=False), "r0")
    service.score(project, [x | {"rater": "rare"} if x["rater"] == "r1" else x for x in labels])
    assert "leaves out a category" in admin.read(f"{project}/rater", rater="r0")
    assert "leaves out a category" not in admin.read(f"{project}/rater", rater="rare")
    service.ok("DELETE", f"{project}/raters/rare")
    assert [alert["subject"] for alert in service.all(f"{project}/alerts")] == [["r0", "rare"]]
