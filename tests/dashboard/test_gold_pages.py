from tests.dashboard.support import words
from tests.support.reviews import Reviewed, not_unanimous


def test_a_score_against_gold_that_is_not_judged_says_so(service, admin, project):
    Reviewed([3], not_unanimous, "writes").score(service, project)
    assert "Not judged. Gold is evidently given mostly where" in words(admin.read(f"{project}/rater", rater="1"))
    table = words(admin.read(f"{project}/raters"))
    assert "% right" not in table
    assert table.count("Not judged") >= 6
