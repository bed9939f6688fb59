"""The settings digest, which is stored with each alert."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

import pytest

from kappawatch.alerting.circumstances import settings_digest
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.policy import Overrides, Policy
from kappawatch.scoring.labels.question import build_labels
from kappawatch.store.labels.label_arrays import LabelArrays
from kappawatch.store.projects.markers import Marker
from kappawatch.store.projects.questions import Question
from kappawatch.store.projects.raters import Rater

EVERYTHING = {
    "threshold": 0.7,
    "min_overlap": 30,
    "rare_below": 0.1,
    "kind_thresholds": {"rater": 0.5, "model": 0.4},
    "category_thresholds": {"é": 0.3},
    "score_first": 2,
    "recent_labels": 50,
    "alert_on": "low",
}
DECLARED = {"scale": "ordinal", "categories": ["é", "it's", 3], "weights": [[0, 1, 2], [1, 0, 1], [2, 1, 0]]}
TEAM = [Rater(1, "ana"), Rater(2, "ben", excluded=True), Rater(3, "judge", role="model")]
START = Marker(id=1, note="v2", at=datetime(2026, 3, 4, 5, 6, tzinfo=UTC), starts_scoring=True)


def sheet_of(settings=EVERYTHING, declared=DECLARED, team=TEAM, start=START):
    question = Question(1, "label", Declaration(**declared), Overrides(), None)
    return replace(build_labels(question, Policy.of(Overrides(**settings)), team, LabelArrays()), start=start)


def test_the_digest_is_the_one_that_version_0_1_0_stored():
    assert settings_digest(sheet_of({}, {}, [], None)) == "16aca0a4dc35739b"
    assert settings_digest(sheet_of()) == "898409e7a6215971"


def test_a_later_field_on_a_policy_or_a_declaration_changes_nothing():
    @dataclass(frozen=True)
    class LaterPolicy(Policy):
        added: int | None = None

    class LaterDeclaration(Declaration):
        added: int | None = None

    today = sheet_of()
    question = replace(today.question, declaration=LaterDeclaration(**DECLARED))
    later = replace(today, policy=LaterPolicy(**vars(today.policy)), question=question)
    assert settings_digest(later) == settings_digest(today)


@pytest.mark.parametrize(
    "change",
    [
        *({"settings": EVERYTHING | {name: None}} for name in EVERYTHING),
        {"declared": DECLARED | {"scale": "nominal"}},
        {"declared": DECLARED | {"categories": ["a", "b", "c"]}},
        {"declared": DECLARED | {"weights": None}},
        {"team": TEAM[:2]},
        {"start": None},
    ],
)
def test_each_setting_changes_the_digest(change):
    assert settings_digest(sheet_of(**change)) != settings_digest(sheet_of())
