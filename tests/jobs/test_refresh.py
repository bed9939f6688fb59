"""A refresh does only the work that a change calls for, and yet publishes what a recompute from nothing would."""

import json
import random
import re
from collections import defaultdict
from contextlib import contextmanager, nullcontext

import pytest
from sqlalchemy import delete, select, update

from kappawatch.jobs import recompute, refresh, registry, trickle
from kappawatch.scoring import publishing
from kappawatch.store import alerts
from kappawatch.store.db.tables.scoring import recomputes as recomputes_table
from kappawatch.store.db.tables.scoring import results
from kappawatch.store.results import history, lists, recomputes
from tests.support.data import Team
from tests.support.servers import ROUNDS
from tests.support.studio_project import PROJECT, StudioProject
from tests.support.uploads import imported, rows, undo

QUESTIONS = ("first", "second", "third")
SKILL = {"ana": 0.95, "ben": 0.95, "cai": 0.9, "dee": 0.0}


class Changes:
    """Each public method makes one random change to the project."""

    def __init__(self, service, studio, advance, seed):
        self._service, self._studio, self._advance = service, studio, advance
        self._rng = random.Random(seed)
        self._n_items = 0
        self._imports, self._markers, self._annotations = [], [], []
        for question in QUESTIONS:
            self._post(question, self._new_labels(60))

    def label_items(self):
        self._post(self._question(), self._new_labels(self._rng.choice([1, 30])))

    def edit_or_retract(self):
        question = self._question()
        reply = self._service.get(f"{PROJECT}/labels", params={"question": question})
        for label in self._some(reply.json().get("results")):
            self._post(question, [(label["item"], label["rater"], self._rng.choice(["a", "b", "c", None]))])

    def bring_a_rater(self):
        self._post(self._question(), [("i1", f"new{self._rng.random()}", "a")])

    def send_webhooks(self):
        for annotation in self._some(self._annotations):
            self._studio.edit(annotation, annotation["completed_by"], **self._choices())
        self._annotations.append(
            self._studio.annotate(self._rng.randint(1, 2), self._rng.randint(1, 3), **self._choices())
        )
        self._studio.send(self._studio.webhooks)
        self._studio.webhooks.clear()

    def import_a_file(self):
        question = self._question()
        lines = [",".join((*label, question)) for label in self._new_labels(20)]
        self._imports.append(imported(self._service, PROJECT, rows(*lines, header="item,rater,label,question")))

    def undo_an_import(self):
        if self._imports:
            undo(self._service, PROJECT, self._imports.pop())

    def change_a_role(self):
        change = self._rng.choice([{"role": "model"}, {"role": "gold"}, {"role": "human"}, {"excluded": True}])
        self._service.ok("PUT", f"{PROJECT}/raters/{self._rng.choice(list(SKILL))}", change | {"readmit": True})

    def add_or_remove_a_marker(self):
        if self._markers:
            self._service.ok("DELETE", f"{PROJECT}/markers/{self._markers.pop()['id']}")
        else:
            marker = {"note": "guideline v2", "starts_scoring": self._rng.random() < 0.3}
            self._markers.append(self._service.ok("POST", f"{PROJECT}/markers", marker))

    def declare(self):
        declaration = {"scale": self._rng.choice(["nominal", "ordinal"]), "categories": ["a", "b", "c"]}
        self._service.ok("PUT", f"{PROJECT}/questions/{self._question()}", declaration)

    def change_a_threshold(self):
        path = self._rng.choice([PROJECT, f"{PROJECT}/questions/{self._question()}"])
        self._service.ok("PUT", path, {"threshold": self._rng.choice([0.3, 0.7, 0.9])})

    def delete_a_question(self):
        assert self._service.delete(f"{PROJECT}/questions/{self._question()}").status_code in (200, 202, 204, 404)

    def erase_a_rater(self):
        reply = self._service.delete(f"{PROJECT}/raters/{self._rng.choice(list(SKILL))}")
        assert reply.status_code in (200, 202, 204, 404)

    def label_days_later(self):
        self._advance(days=4)
        self.label_items()

    def _question(self):
        return self._rng.choice(QUESTIONS)

    def _some(self, things):
        return [self._rng.choice(things)] if things else []

    def _choices(self):
        return {"tone": self._rng.choice(["Pos", "Neg"]), "topics": self._rng.choice(["a", "a b"])}

    def _new_labels(self, n_items):
        labels = []
        for _ in range(n_items):
            self._n_items += 1
            truth = self._rng.choice("abc")
            for rater, skill in SKILL.items():
                value = truth if self._rng.random() < skill else self._rng.choice("abc")
                labels.append((f"i{self._n_items}", rater, value))
        return labels

    def _post(self, question, labels):
        fields = "item", "rater", "value", "question"
        self._service.post_labels(PROJECT, [dict(zip(fields, (*label, question), strict=True)) for label in labels])


def published(connection):
    """Every list in its order, and the open alerts. A flag names its alert by key, since ids are never used again."""
    open_alerts = alerts.open_ones(connection, 1)
    key_of = {alert.id: alert.key for alert in open_alerts} | {None: None}
    by_list = defaultdict(list)
    for row in connection.execute(select(results).order_by(*results.primary_key)):
        body = json.loads(row.body)
        if row.list == "flags":
            body["alert_id"] = key_of[body["alert_id"]]
        by_list[row[:3]].append((*row[4:-1], body))
    return by_list, {alert.key: alert.finding for alert in open_alerts}


def published_from_nothing(runtime, monkeypatch):
    """What a recompute would publish if it had only the open alerts to go on. It is rolled back."""
    with runtime.database.write() as connection, monkeypatch.context() as patch:
        patch.setattr(runtime, "public_url", lambda: "http://localhost")
        patch.setattr(trickle, "_BASELINES", {})
        for name in ("read", "write"):
            patch.setattr(runtime.database, name, lambda: nullcontext(connection))
        connection.execute(delete(results))
        connection.execute(update(recomputes_table).values(inputs={}))
        recompute.recompute(runtime, 1)
        found = published(connection)
        connection.rollback()
    return found


@pytest.fixture
def studio(service, project):
    studio = StudioProject(service)
    yield studio
    studio.stop()


@pytest.fixture
def scored(monkeypatch):
    """The names of the questions that have been scored."""
    names, score = [], publishing.score

    def noting(connection, project, question, *others):
        names.append(question.name)
        return score(connection, project, question, *others)

    monkeypatch.setattr(publishing, "score", noting)
    return names


@pytest.mark.parametrize("seed", range(ROUNDS))
@pytest.mark.both_databases
def test_after_any_changes_what_is_published_equals_a_recompute_from_nothing(
    service, runtime, studio, advance, monkeypatch, seed
):
    changes, rng = Changes(service, studio, advance, seed), random.Random(seed)
    kinds = [name for name in vars(Changes) if not name.startswith("_")]
    steps = rng.sample(kinds, len(kinds))
    steps.insert(0, "import_a_file")
    steps += ["send_webhooks", "send_webhooks", "label_days_later", "label_days_later"]
    service.tick("recompute")
    for step in steps:
        # A label before or after it must not make the change pass for one to that question alone.
        for name in rng.choice([[step], [step, "edit_or_retract"], ["label_items", step]]):
            getattr(changes, name)()
        service.tick(*(job for job in registry.JOBS if job != "recompute"))
        if not service.ok("GET", PROJECT)["stale"]:
            continue
        expected = published_from_nothing(runtime, monkeypatch)
        with monkeypatch.context() as patch:
            patch.setattr(refresh, "_ROWS", rng.choice([1, refresh._ROWS]))
            service.tick("recompute")
        with runtime.database.read() as connection:
            assert published(connection) == expected, step


DESIGNS = {
    "three labels an item, and a poor rater": {"per_item": 3, "kappas": {"r0": 0.1}},
    "two labels an item": {"per_item": 2, "kappas": {}},
    "gold and a model": {"per_item": 4, "kappas": {"r3": 0.95}, "roles": {"r3": "gold", "r4": "model"}},
}


def recent_lists(rows, number=float):
    """The recent lists, less the figures that are stated to be as of the last whole pass."""

    def plain(value):
        if isinstance(value, dict) and "rare" in (value.get("category"), *value.get("subject", ())):
            return value["status"], value.get("count")  # its window is too long to load
        if isinstance(value, dict):
            return {key: plain(each) for key, each in value.items() if key != "n_labels" or "rater" not in value}
        if isinstance(value, list | tuple):
            return [plain(each) for each in value]
        if isinstance(value, str):
            return re.sub(r"[\d.]+% of the labels|down from [\d.]+", "", value)
        return number(value) if isinstance(value, float) else value

    return {key: plain(each) for key, each in rows.items() if key[1] == "recent"}


@pytest.mark.parametrize("seed", range(ROUNDS))
@pytest.mark.parametrize(
    ("engine", "design"), [*zip(("sqlite", "postgresql", "sqlite"), DESIGNS.values(), strict=True)], ids=DESIGNS
)
def test_under_a_trickle_the_recent_window_equals_a_recompute_from_nothing(
    service, runtime, project, next_tick, monkeypatch, design, seed
):
    rng, team = random.Random(seed), Team(6, per_item=design["per_item"], shares=(0.5, 0.3, 0.196, 0.004), seed=seed)
    service.ok("PUT", project, {"recent_labels": 30})
    for rater, role in design.get("roles", {}).items():
        service.ok("PUT", f"{project}/raters/{rater}", {"role": role})
    labels = team.label(1_200, **design["kappas"])
    service.post_labels(project, labels)
    next_tick()
    waiting, n_recent_passes = [], 0
    for step in range(12):
        kappas = design["kappas"] | ({"r1": 0.0} if step > 3 else {})
        waiting += team.label(rng.choice([2, 8]), **kappas)
        arriving, waiting = waiting[:-2], waiting[-2:]  # the last item gets its other labels later
        edited = rng.choice(rng.choice([labels, labels[-60:]])) | {"labeled_at": None}
        service.post_labels(project, [*arriving, edited | {"value": rng.choice([*Team.CATEGORIES[:3], None])}])
        labels += arriving
        expected_rows, expected_alerts = published_from_nothing(runtime, monkeypatch)
        with runtime.database.read() as connection:
            rows_before, _ = published(connection)
        next_tick()
        with runtime.database.read() as connection:
            found_rows, found_alerts = published(connection)
        if not service.ok("GET", project)["stale"]:
            assert (found_rows, found_alerts) == (expected_rows, expected_alerts), step
            continue
        n_recent_passes += 1
        assert recent_lists(found_rows) == recent_lists(expected_rows, pytest.approx), step
        assert set(found_alerts) == set(expected_alerts), step
        assert all(each == rows_before[key] for key, each in found_rows.items() if key[1] == "all"), step
    assert n_recent_passes >= 4


def fill(service, project, **kappas):
    """Gives three questions the same labels, and scores them."""
    labels = Team(4).label(150, **kappas)
    service.post_labels(project, [label | {"question": question} for question in QUESTIONS for label in labels])
    service.tick("recompute")


def label_once(service, project, item="new"):
    service.post_labels(project, [{"item": item, "rater": "r1", "value": "positive", "question": "second"}])
    service.tick("recompute")


@pytest.mark.both_databases
def test_one_label_has_only_its_question_scored_and_the_alerts_of_others_stay(service, project, scored):
    fill(service, project, r0=0.0)
    before = [alert for alert in service.all(f"{project}/alerts") if alert["question"] != "second"]
    assert {alert["question"] for alert in before} == {"first", "third"}
    scored.clear()
    label_once(service, project)
    assert scored == ["second"]
    assert [alert for alert in service.all(f"{project}/alerts") if alert["question"] != "second"] == before
    first, second = (service.ok("GET", f"{project}/scores", question=name) for name in QUESTIONS[:2])
    assert (first["n_labels"], second["n_labels"]) == (450, 451)
    assert (first["stale"], first["computed_at"]) == (False, second["computed_at"])


@pytest.mark.both_databases
def test_a_webhook_has_only_the_questions_that_it_answers_scored(service, studio, scored):
    studio.annotate(1, 1, tone="Pos", topics="a")
    studio.deliver("webhook")
    service.tick()
    scored.clear()
    studio.annotate(2, 1, topics="b")
    studio.send(studio.webhooks[-1:])
    service.tick()
    assert scored == ["topics"]


@pytest.mark.both_databases
def test_a_question_is_scored_again_once_its_labels_are_no_longer_recent(service, project, scored, advance):
    fill(service, project, r0=0.0)
    scored.clear()
    advance(days=5)
    label_once(service, project)
    assert scored == ["second"]
    advance(days=2)
    label_once(service, project, "newer")
    assert scored == ["second", *QUESTIONS]


@pytest.mark.both_databases
def test_results_of_another_version_are_all_recomputed_once_without_any_change(service, project, scored, monkeypatch):
    fill(service, project)
    scored.clear()
    monkeypatch.setattr(recomputes, "VERSION", "99.0")
    service.tick("recompute")
    service.tick("recompute")
    assert scored == list(QUESTIONS)


def labels_and_alerts(service, project):
    """Each question's number of scored labels, and the questions that have an alert."""
    n_labels = [service.ok("GET", f"{project}/scores", question=name)["n_labels"] for name in QUESTIONS]
    return n_labels, sorted(alert["question"] for alert in service.all(f"{project}/alerts"))


@pytest.mark.both_databases
def test_a_large_refresh_that_is_cut_off_leaves_whole_questions_and_goes_on_from_there(
    service, project, scored, monkeypatch, advance
):
    monkeypatch.setattr(refresh, "_ROWS", 1)
    outcomes = iter([1, 0])
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(history, "record", lambda *_: 1 / next(outcomes))
        fill(service, project, r0=0.0)
    assert labels_and_alerts(service, project) == ([450, 0, 0], ["first"])
    assert service.ok("GET", project)["stale"]
    scored.clear()
    advance(seconds=6)
    service.tick("recompute")
    assert scored == ["second", "third"]
    assert labels_and_alerts(service, project) == ([450] * 3, list(QUESTIONS))
    assert not service.ok("GET", project)["stale"]


@pytest.mark.both_databases
def test_a_large_refresh_gives_way_to_a_newer_one_between_its_parts(service, project, monkeypatch, advance):
    monkeypatch.setattr(refresh, "_ROWS", 1)
    short_transaction = recompute.short_transaction

    @contextmanager
    def overtaken_afterwards(database):
        monkeypatch.setattr(recompute, "short_transaction", short_transaction)
        with short_transaction(database) as connection:
            yield connection
        advance(seconds=6)
        label_once(service, project)

    monkeypatch.setattr(recompute, "short_transaction", overtaken_afterwards)
    fill(service, project, r0=0.0)
    assert labels_and_alerts(service, project) == ([450, 451, 450], list(QUESTIONS))


@pytest.mark.both_databases
def test_only_the_pairs_that_changed_are_written(service, project, monkeypatch):
    service.score(project, [*Team(12, per_item=6).label(300), ("new", "r0", "positive")])
    written, insert_many = [], lists.insert_many

    def noting(connection, table, columns, rows):
        written.extend(dict(zip(columns, row, strict=True)) for row in rows)
        insert_many(connection, table, columns, rows)

    monkeypatch.setattr(lists, "insert_many", noting)
    service.score(project, [("new", "r1", "negative")])
    assert [(row["name"], row["other_name"]) for row in written if row["list"] == "pairs"] == [("r0", "r1")]
    kappas = [pair["cohen_kappa"]["value"] for pair in service.all(f"{project}/pairs", limit=7)]
    assert len(kappas) == 66
    assert kappas == sorted(kappas)
