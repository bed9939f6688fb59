"""Slices and teams on the dashboard."""

import html
import re

from tests.dashboard.support import words
from tests.support import vendors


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
