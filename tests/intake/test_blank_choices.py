"""A control that takes several choices, and has none ticked."""

import json

import pytest
from sqlalchemy import delete, select, update

from kappawatch.jobs import registry
from kappawatch.store.db.tables import sources
from tests.support.studio_project import PROJECT, TONE, TOPICS
from tests.support.uploads import undo

pytestmark = pytest.mark.both_databases

CONDITIONAL = f'<View visibleWhen="choice-selected" whenTagName="tone" whenChoiceValue="Neg">{TOPICS}</View>'
SKIP = {"was_cancelled": True}


def blanks(simulated):
    return {place for place, value in simulated.labels("topics").items() if value == []}


@pytest.mark.parametrize("way", ["webhook", "listing", "json", "csv"])
def test_a_blank_is_the_empty_answer_and_a_skip_is_no_label(service, simulated, way):
    simulated.annotate(1, 2, tone="Pos")
    simulated.annotate(1, 3, tone="Neg", topics="a b")
    simulated.annotate(2, 2)
    simulated.annotate(2, 3, tone="Pos", topics="")
    simulated.annotate(2, 4, SKIP)
    simulated.deliver(way)
    assert simulated.labels("topics") == {"1/2": [], "1/3": ["a", "b"], "2/2": [], "2/3": []}
    assert simulated.labels("tone") == {"1/2": "Pos", "1/3": "Neg", "2/3": "Pos"}
    service.tick("recompute")
    assert [row["item"] for row in service.all(f"{PROJECT}/disagreements", question="topics")] == ["1"]


def test_clearing_the_ticks_is_an_answer_and_a_reviewers_ticks_are_not_the_authors(simulated):
    simulated.edit(simulated.annotate(1, 2, topics="a"), 2)
    simulated.edit(simulated.annotate(1, 3), 9, topics="b")
    simulated.edit(simulated.annotate(1, 4), 4, SKIP)
    simulated.annotate(1, 5, {"ground_truth": True})
    simulated.deliver("webhook")
    assert simulated.labels("topics") == {"1/2": [], "1/3": [], "1/5": [], "1/ground truth": []}


def test_a_model_that_leaves_the_control_out_has_not_answered(simulated):
    annotation = simulated.annotate(1, 2, tone="Pos")
    simulated.tasks[0]["predictions"] = [annotation | {"model_version": "v1"}]
    simulated.deliver("listing")
    assert simulated.labels("topics") == {"1/2": []}


@pytest.mark.parametrize("way", ["webhook", "listing", "json", "csv"])
def test_a_control_that_is_shown_conditionally_has_no_empty_answer(simulated, way):
    simulated.configure(TONE, CONDITIONAL)
    for task in range(1, 7):
        simulated.annotate(task, 2, tone="Pos")
        simulated.annotate(task, 3, tone="Neg", topics="a b")
    simulated.deliver(way)
    assert simulated.labels("topics") == {f"{task}/3": ["a", "b"] for task in range(1, 7)}


@pytest.mark.parametrize(("control", "ticks", "counted"), [(TOPICS, "a", True), (CONDITIONAL, "a b", False)])
def test_a_config_that_arrives_later_decides_for_every_earlier_annotation(service, simulated, control, ticks, counted):
    simulated.configure(TONE, control)
    for task in range(1, 141):
        simulated.annotate(task, 2, tone="Pos")
        simulated.annotate(task, 3, tone="Pos", topics=ticks)
    simulated.deliver("json")
    assert bool(blanks(simulated)) is not counted  # the export alone misleads, in both cases
    simulated.send(simulated.webhooks[-1:])
    service.tick("resettle")
    assert blanks(simulated) == {f"{task}/2" for task in range(1, 141) if counted}
    assert "resettle" not in dict(registry.due(service.runtime))


@pytest.mark.parametrize("way", ["webhook", "listing"])
def test_a_control_counts_only_while_the_config_has_it(simulated, way):
    simulated.configure(TONE)
    simulated.webhooks.pop(0)
    early = simulated.annotate(1, 2, tone="Pos")
    simulated.deliver(way)
    simulated.configure(TONE, TOPICS)
    simulated.annotate(1, 3, tone="Pos", topics="a")
    simulated.annotate(1, 4, tone="Pos")
    simulated.edit(early, 9, tone="Neg")  # its author still has not seen the control
    simulated.deliver(way)
    simulated.configure(TONE)
    simulated.annotate(1, 5, tone="Pos")
    simulated.deliver(way)
    assert simulated.labels("topics") == {"1/3": ["a"], "1/4": []}


@pytest.mark.parametrize("way", ["listing", "json", "csv"])
def test_a_control_that_nobody_ticked_for_long_counts_from_its_first_tick(simulated, way):
    for task in range(1, 61):
        simulated.annotate(task, 2, tone="Pos")
    simulated.annotate(60, 3, tone="Pos", topics="a b")
    simulated.annotate(1, 3, tone="Neg")
    simulated.deliver(way)
    assert simulated.labels("topics") == {"60/3": ["a", "b"], "1/3": []}


@pytest.mark.parametrize(("tone", "told"), [("Neg", '"none of them"'), ("Pos", "only after certain choices")])
def test_an_import_says_what_it_made_of_blanks(simulated, tone, told):
    for task in range(1, 7):
        simulated.annotate(task, 2, tone=tone)
        simulated.annotate(task, 3, tone="Neg", topics="a b")
    assert [told in note for note in simulated.upload(simulated.export())["notes"] if '"topics"' in note] == [True]


def test_a_report_scores_the_blanks_of_exports_in_which_only_the_last_shows_the_scale(simulated, processes, tmp_path):
    for task in range(1, 141):
        simulated.annotate(task, 2, topics="a")
        simulated.annotate(task, 3, **({"topics": "a"} if task % 2 else {}))
    (tmp_path / "first.json").write_text(simulated.export()[1])
    simulated.tasks.clear()
    simulated.annotate(141, 2, topics="a b")
    simulated.annotate(141, 3, topics="a b")
    (tmp_path / "second.json").write_text(simulated.export()[1])
    done = processes.run("report", tmp_path / "first.json", tmp_path / "second.json")
    assert "282 labels" in done.stdout, done.stdout + done.stderr


def test_a_control_declared_as_one_choice_has_no_empty_answer(service, simulated):
    service.ok("PUT", f"{PROJECT}/questions/topics", {"scale": "nominal"})
    simulated.annotate(1, 2, tone="Pos")
    simulated.deliver("webhook")
    assert simulated.labels("topics") == {}


@pytest.mark.parametrize("way", ["listing", "json"])
def test_what_the_first_release_stored_waits_to_be_told_from_a_skip(service, simulated, way):
    simulated.configure(TONE)
    simulated.annotate(1, 2)
    simulated.annotate(1, 3, SKIP)
    simulated.send(simulated.webhooks[1:])
    with service.runtime.database.write() as connection:
        connection.execute(delete(sources.config_histories))
        for row in connection.execute(select(sources.annotations)).all():
            as_released = json.dumps([snapshot[:6] for snapshot in json.loads(row.snapshots)])
            this = update(sources.annotations).where(sources.annotations.c.id == row.id)
            connection.execute(this.values(snapshots=as_released))
    simulated.configure(TONE, TOPICS)
    simulated.annotate(1, 4, topics="a")
    simulated.send(simulated.webhooks[-1:])
    assert blanks(simulated) == set()
    simulated.deliver(way)
    assert blanks(simulated) == {"1/2"}


@pytest.mark.parametrize("way", ["webhook", "listing"])
def test_blanks_from_while_a_control_was_conditional_stay_no_label(simulated, way):
    simulated.configure(TONE, CONDITIONAL)
    simulated.webhooks.pop(0)
    simulated.deliver(way)
    simulated.annotate(1, 2, tone="Neg", topics="a")
    simulated.annotate(1, 3, tone="Pos")
    simulated.configure(TONE, TOPICS)
    simulated.deliver(way)
    simulated.annotate(2, 3, tone="Pos")
    simulated.deliver(way)
    assert simulated.labels("topics") == {"1/2": ["a"], "2/3": []}


def test_an_import_says_how_to_score_the_blanks_of_a_single_checkbox(simulated):
    simulated.annotate(1, 2, topics="a")
    simulated.annotate(1, 3)
    notes = simulated.upload(simulated.export())["notes"]
    assert ["declare that scale" in note for note in notes if '"topics"' in note] == [True]


@pytest.mark.parametrize(("ticks", "scale", "expected"), [("a", "multilabel", {"1/3"}), ("a b", "nominal", set())])
def test_a_later_declaration_decides_for_stored_blanks_and_outlasts_an_undo(service, simulated, ticks, scale, expected):
    simulated.annotate(1, 2, topics=ticks)
    simulated.annotate(1, 3)
    simulated.deliver("json")
    simulated.annotate(2, 2, topics="a")
    second = simulated.upload(simulated.export())
    service.ok("PUT", f"{PROJECT}/questions/topics", {"scale": scale})
    service.tick("resettle")
    assert blanks(simulated) == expected
    undo(service, PROJECT, second)
    service.tick("resettle")
    assert blanks(simulated) == expected
