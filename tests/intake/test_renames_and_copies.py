"""What Label Studio's bulk actions do to annotations."""

import pytest

from tests.support.studio_project import PROJECT, TONE, TOPICS

pytestmark = pytest.mark.both_databases

RENAMED = {"1/2": "Good", "1/3": "Neg", "2/2": "Good", "2/3": "Good"}


def label_two_tasks(simulated):
    made = [simulated.annotate(*place, tone="Pos") for place in ((1, 2), (2, 2), (2, 3))]
    simulated.annotate(1, 3, tone="Neg")
    return made


def rename(simulated, old="Pos", new="Good"):
    simulated.rename(old, new)
    simulated.configure(*(control.replace(f'"{old}"', f'"{new}"') for control in (TONE, TOPICS)))


@pytest.mark.parametrize(
    ("before", "after"),
    [("webhook", "listing"), ("listing", "listing"), ("webhook", "json"), ("json", "csv"), ("csv", "json")],
)
def test_a_rename_is_followed_and_nothing_older_undoes_it(service, simulated, before, after):
    label_two_tasks(simulated)
    simulated.deliver(before)
    old_exports = simulated.export("json"), simulated.export("csv")
    rename(simulated)
    if before == "webhook":
        simulated.send(simulated.webhooks[-1:])
    simulated.deliver(after)
    assert simulated.labels("tone") == RENAMED
    simulated.deliver("webhook")
    for export in old_exports:
        simulated.upload(export)
    assert simulated.labels("tone") == RENAMED
    assert not any(label["unscored"] for label in service.all(f"{PROJECT}/labels"))


@pytest.mark.parametrize("way", ["listing", "json", "csv"])
def test_an_old_name_that_was_never_seen_does_not_replace_the_new(simulated, way):
    label_two_tasks(simulated)
    old_export = simulated.export()
    rename(simulated)
    simulated.deliver(way)
    simulated.deliver("webhook")
    simulated.upload(old_export)
    assert simulated.labels("tone") == RENAMED


def test_an_old_export_does_not_undo_a_listed_merger_of_two_labels(simulated):
    label_two_tasks(simulated)
    old_export = simulated.export()
    simulated.rename("Pos", "Neg")
    simulated.deliver("listing")
    simulated.upload(old_export)
    assert set(simulated.labels("tone").values()) == {"Neg"}


def test_a_label_can_be_renamed_back(simulated):
    label_two_tasks(simulated)
    for old, new in (("Pos", "Pos"), ("Pos", "Good"), ("Good", "Pos")):
        rename(simulated, old, new)
        simulated.deliver("listing")
    assert set(simulated.labels("tone").values()) == {"Pos", "Neg"}


def test_a_rename_reaches_the_answers_that_a_reviewer_replaced(service, simulated):
    saved, corrected, _ = label_two_tasks(simulated)
    simulated.edit(saved, 9, tone="Pos")
    simulated.edit(corrected, 9, tone="Neg")
    simulated.annotate(3, 2, topics="a")
    simulated.edit(simulated.annotate(3, 3, topics="a b"), 9, topics="b")
    simulated.deliver("webhook")
    simulated.rename("Pos", "Good")
    simulated.rename("a", "c")
    simulated.configure(TONE.replace("Pos", "Good"), TOPICS.replace('"a"', '"c"'))
    simulated.deliver("listing")
    assert simulated.labels("tone") == RENAMED
    assert simulated.labels("tone", corrections=True) == {"2/2": "Neg"}
    assert simulated.labels("topics", item="3") == {"3/2": ["c"], "3/3": ["b", "c"]}


@pytest.mark.parametrize("way", ["webhook", "listing", "json"])
def test_a_copy_of_an_annotation_is_no_opinion_but_can_be_ground_truth(simulated, way):
    copy = {"parent_annotation": simulated.annotate(1, 2, tone="Pos")["id"]}
    simulated.annotate(1, 3, copy, tone="Pos")
    simulated.edit(simulated.annotate(1, 4, copy, tone="Pos"), 4, tone="Neg")
    simulated.annotate(1, 5, tone="Neg")
    simulated.annotate(1, 5, copy, tone="Pos")
    simulated.annotate(1, 9, copy | {"ground_truth": True}, tone="Neg")
    simulated.deliver(way)
    assert simulated.labels("tone") == {"1/2": "Pos", "1/5": "Neg", "1/ground truth": "Neg"}


def test_a_copy_stays_one_when_its_original_is_deleted(simulated):
    original = simulated.annotate(1, 2, tone="Pos")
    copy = simulated.annotate(1, 3, {"parent_annotation": original["id"]}, tone="Pos")
    simulated.annotate(1, 4, tone="Neg")
    simulated.deliver("csv")  # which does not tell copies
    simulated.deliver("webhook")
    simulated.tasks[0]["annotations"].remove(original)
    copy["parent_annotation"] = None
    simulated.deliver("listing")
    simulated.edit(copy, 3, tone="Pos")
    simulated.deliver("listing")
    assert simulated.labels("tone") == {"1/4": "Neg"}


@pytest.mark.parametrize("kind", ["json", "csv"])
def test_an_export_that_ends_before_another_does_not_undo_its_rename(simulated, kind):
    label_two_tasks(simulated)
    old_export = simulated.export(kind)
    rename(simulated)
    simulated.annotate(1, 4, tone="Good")
    simulated.deliver(kind)
    simulated.upload(old_export)
    assert simulated.labels("tone") == RENAMED | {"1/4": "Good"}


@pytest.mark.parametrize("order", [("old.json", "new.json"), ("new.json", "old.json")])
def test_of_two_exports_in_one_import_the_later_names_the_labels(service, simulated, order):
    label_two_tasks(simulated)
    exports = {"old.json": simulated.export()[1]}
    rename(simulated)
    simulated.annotate(1, 4, tone="Good")
    exports["new.json"] = simulated.export()[1]
    reply = service.post(f"{PROJECT}/imports", files=[("file", (name, exports[name])) for name in order])
    assert reply.is_success, reply.text
    assert simulated.labels("tone") == RENAMED | {"1/4": "Good"}
