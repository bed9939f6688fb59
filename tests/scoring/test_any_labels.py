"""However odd the labels, a recompute and every query give an answer: one that failed would blind the project."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from kappawatch.consensus import settled
from kappawatch.domain.events import LabelEvent
from kappawatch.jobs import recompute
from kappawatch.platform.settings import Settings
from kappawatch.runtime import Runtime
from kappawatch.scoring.queries import comparison, items, published
from kappawatch.scoring.queries.item_filters import ItemFilter
from kappawatch.scoring.queries.item_labels import ItemLabels
from kappawatch.store.labels import write
from kappawatch.store.projects import markers, projects, questions, raters

NOW = datetime(2025, 1, 9, tzinfo=UTC)
DAYS = st.integers(1, 8).map(lambda day: datetime(2025, 1, day, tzinfo=UTC))
VALUES = [["a", "b", "c"], ["a"], [0, 1, 2, 1e15], [0], [-1, 0.5, "x"], [[], ["a"], ["a", "b"]], [[]], ["a", None]]
DECLARATIONS = [
    {},
    *({"scale": scale} for scale in ("nominal", "ordinal", "interval", "ratio", "multilabel")),
    {"scale": "ordinal", "categories": ["a", "b", "c"], "weights": "linear"},
    {"scale": "ordinal", "categories": [2, 0, 1], "weights": "none"},
    {"scale": "nominal", "categories": ["a", "b"], "weights": [[0, 1], [3, 0]]},
    {"scale": "multilabel", "categories": ["a", "z"]},
    {"categories": ["a"]},
]


@st.composite
def events(draw):
    one = st.tuples(
        st.integers(0, 12), st.sampled_from("pqrs"), st.sampled_from(draw(st.sampled_from(VALUES))), st.none() | DAYS
    )
    drawn = draw(st.lists(one, min_size=draw(st.sampled_from([0, 30])), max_size=60))
    return [LabelEvent(str(item), rater, value, labeled_at=day) for item, rater, value, day in drawn]


@settings(max_examples=100, phases=[Phase.generate])
@given(
    events(),
    st.sampled_from(DECLARATIONS),
    st.fixed_dictionaries({}, optional={"score_first": st.just(2), "alert_on": st.just("low")}),
    st.lists(
        st.sampled_from([{}, {}, {"role": "model"}, {"role": "gold"}, {"excluded": True}]), min_size=4, max_size=4
    ),
    st.lists(st.tuples(DAYS, st.booleans()), max_size=2),
)
def test_any_labels_can_be_scored(sqlite_template, given_labels, declaration, overrides, roles, notes):
    runtime = Runtime(Settings(database_url="sqlite://"))
    with closing(sqlite3.connect(sqlite_template)) as template, runtime.database.engine.connect() as connection:
        template.backup(connection.connection.driver_connection)
    with runtime.database.write() as connection:
        projects.create(connection, "odd", NOW)
        projects.change(connection, 1, {"min_overlap": 2, **overrides})
        write.add_events(connection, 1, given_labels, NOW, live=False)
        question = questions.change(connection, 1, "label", declaration)
        for name, changes in zip("pqrs", roles, strict=True):
            raters.change(connection, 1, name, changes)
        for day, starts in notes:
            markers.add(connection, 1, "note", day, starts_scoring=starts)
    recompute.recompute(runtime, 1)

    with runtime.database.read() as connection:
        project = projects.get(connection, "odd")
        scores = published.scores(connection, project, question, "all", NOW)
        assert not scores.stale
        assert (scores.krippendorff_alpha.value is None) == (scores.krippendorff_alpha.reason is not None)
        assert "nan" not in scores.message.split()
        loaded = ItemLabels(connection, project, question)
        assert comparison.compare(loaded, "p", "q").overlap == comparison.compare(loaded, "q", "p").overlap
        listed = settled.page(loaded, items.majority(loaded), (), 99, whole=True)
        assert sum(label.scored for _, item in listed for label in item.labels) == scores.n_labels
        filters = [{}, {"rater": "p", "others_pick": "a"}, {"rater": "q", "against_gold": True}, {"a": "p", "b": "r"}]
        for only in filters + [{"category": name} for name in loaded.load(None).scored.source.all.categories.names[:1]]:
            for window in ("all", "recent"):
                settled.page(loaded, items.disagreements(loaded, window, ItemFilter(**only)), (), 99)
    runtime.database.close()
