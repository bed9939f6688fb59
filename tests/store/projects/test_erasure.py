import pytest
from sqlalchemy import select

from kappawatch.store.db.tables.labeling import erasures

KEY = "a key that is pinned for this test"
# What 0.1.0 stored for these names in project 1. With any other digest, a rater whom it erased would be let back in.
DIGESTS = {
    "Ana": "cda77c59051ae7291a478c91aca42550b061c1e9850d6a9b9ecfbd94ffd530a4",
    "  Ana   MARIA ": "3e5155f01a417fda2230e445ed7fc4057fb0f06f034d9f5705cfeaa6ae3a6a6d",
    "Straße": "cbdf340587f1baffdf64c220391e1854922554898f5dae52ba950084b0b95a8d",
    "Éva": "ccc8ac168216a937e286b73b251b1a48663cfc24294222597122e0232b302c40",
}


@pytest.fixture(autouse=True)
def pinned_key(own_settings, monkeypatch):
    monkeypatch.setenv("KAPPAWATCH_SECRET_KEY", KEY)


def test_erased_names_keep_their_released_digests(service, runtime, project):
    service.post_labels(project, [("i1", name, "a") for name in DIGESTS])
    for name in DIGESTS:
        service.ok("DELETE", f"{project}/raters/{name}")
    with runtime.database.read() as connection:
        assert set(connection.scalars(select(erasures.c.digest))) == set(DIGESTS.values())
