"""What an import says that it did, and its dry run."""

import pytest

from kappawatch.store.labels import write
from tests.support.captures import answers, everything_stored
from tests.support.service import Client
from tests.support.uploads import counts, imported, rows, undo, upload

pytestmark = pytest.mark.both_databases

TIMED = "item,rater,label,labeled_at"


def test_labels_are_counted_as_new_changed_or_unchanged_and_a_dry_run_counts_alike(service, runtime, project):
    service.post_labels(project, [(str(n), "ann", "1") for n in range(300)])
    file = rows(*(f"{n},ann,{2 if n < 120 else 1}" for n in range(100, 350)))
    before = everything_stored(runtime)
    rehearsed = imported(service, project, file, scale="ordinal", dry_run=True)
    assert everything_stored(runtime) == before
    reply = imported(service, project, file, scale="ordinal")
    assert counts(reply) == (50, 20, 180)
    assert rehearsed == reply | {"id": None, "dry_run": True}
    (record,) = service.all(f"{project}/imports")
    assert (record["id"], counts(record)) == (reply["id"], (50, 20, 180))


def test_several_rows_for_one_label_count_once(service, project):
    log = [f"{n},ann,{value},2024-05-17 10:0{minute}" for n in range(70) for minute, value in enumerate("aba")]
    reply = imported(service, project, rows(*log, header=TIMED))
    assert (reply["received"], counts(reply)) == (210, (70, 0, 0))


@pytest.mark.parametrize("time", ["", "2024-05-17", "2024-05-17 10:30"])
def test_a_repeated_file_says_how_many_labels_were_replaced_and_again_writes_them(service, project, time):
    right = rows(*(f"{n},ann,a,{time}" for n in range(5)), header=TIMED)
    first = imported(service, project, right)
    imported(service, project, {"wrong.csv": rows("0,ann,b", "1,ann,b")})
    service.post_labels(project, [("2", "ann", None)])
    repeat = imported(service, project, right)
    assert (repeat["repeat"], repeat["id"], counts(repeat), repeat["replaced"]) == (True, first["id"], (0, 0, 5), 3)
    assert "--again" in repeat["advice"][0]
    again = imported(service, project, right, again=True)
    assert (counts(again), again["replaced"]) == ((1, 2, 2), 0)
    assert list(answers(service, project, "label").values()) == ["a"] * 5
    undo(service, project, again)
    assert answers(service, project, "label") == {"0/ann": "b", "1/ann": "b", "3/ann": "a", "4/ann": "a"}
    assert imported(service, project, right)["repeat"]


def test_a_repeated_file_names_the_declarations_that_it_changed_and_they_can_be_undone(service, project):
    file = rows("1,ann,1", "1,gpt,2")
    first = imported(service, project, file)
    reply = imported(service, project, file, '[raters]\ngpt = "model"', scale="ordinal")
    assert (reply["repeat"], reply["id"] != first["id"]) == (True, True)
    assert reply["declarations"] == [
        {"question": "label", "rater": None, "field": "scale", "before": None, "after": "ordinal"},
        {"question": None, "rater": "gpt", "field": "role", "before": "human", "after": "model"},
    ]
    undo(service, project, reply)
    assert service.all(f"{project}/questions")[0]["scale"] is None
    assert [label["role"] for label in service.all(f"{project}/labels")] == ["human", "human"]


def test_labels_that_a_file_has_lost_are_counted_and_removed_on_request(service, project):
    imported(service, project, rows("1,ann,a", "2,ann,a", "3,ann,a", "4,ann,a"))
    service.post_labels(project, [("4", "ann", "b"), ("5", "ann", "b")])
    shorter = rows("1,ann,a")
    reply = imported(service, project, shorter)
    assert (reply["missing"], reply["removed"], "--remove-missing" in reply["advice"][0]) == (2, 0, True)
    assert imported(service, project, shorter, remove_missing=True, dry_run=True)["removed"] == 2
    assert len(answers(service, project, "label")) == 5
    removal = imported(service, project, shorter, remove_missing=True)
    assert removal["removed"] == 2
    assert answers(service, project, "label") == {"1/ann": "a", "4/ann": "b", "5/ann": "b"}
    assert imported(service, project, shorter)["missing"] == 0
    assert undo(service, project, removal)["restored"] == 2


def test_a_file_lacks_nothing_of_the_files_that_came_with_it_or_of_a_namesake_for_another_rater(service, project):
    imported(service, project, {"one.csv": rows("1,ann,a", "2,ann,a"), "two.csv": rows("3,ann,a", "4,ann,a")})
    assert imported(service, project, {"one.csv": rows("1,ann,a")})["missing"] == 1
    for rater in ("cy", "dee"):
        assert imported(service, project, {"codes.csv": "id,code\n1,a\n2,b\n"}, rater_name=rater)["missing"] == 0


def test_a_label_that_moved_to_another_file_is_not_missing(service, project):
    imported(service, project, {"one.csv": rows("1,ann,a", "2,ann,a", "3,ann,a")})
    imported(service, project, {"one.csv": rows("1,ann,a", "2,ann,a", "3,ann,a", "4,ann,a")})
    imported(service, project, {"two.csv": rows("2,ann,a")})
    assert imported(service, project, {"one.csv": rows("1,ann,a")}, remove_missing=True)["removed"] == 2
    assert answers(service, project, "label") == {"1/ann": "a", "2/ann": "a"}


def test_an_ingest_token_cannot_remove_the_labels_of_a_file_by_its_name(service, project):
    imported(service, project, rows("1,ann,a"))
    with Client(service.address, service.ok("POST", f"{project}/tokens", {"role": "ingest"})["token"]) as client:
        assert upload(client, project, rows("2,bob,a"), remove_missing=True).status_code == 403
    assert answers(service, project, "label") == {"1/ann": "a"}


@pytest.mark.parametrize("grows", [True, False])
def test_with_dates_alone_an_answer_can_be_changed_back_on_the_same_day(service, project, grows):
    for number, value in enumerate("abab"):
        others = [f"other {n},ann,a,2024-05-17" for n in range(number * grows)]
        reply = imported(service, project, rows(f"1,ann,{value},2024-05-17", *others, header=TIMED))
        assert (answers(service, project, "label")["1/ann"], reply["changed"]) == (value, min(number, 1))


def test_a_repeat_with_dates_alone_keeps_a_correction_although_a_namesake_came_since(service, project):
    first = rows("1,ann,a,2024-05-17", header=TIMED)
    imported(service, project, first)
    imported(service, project, rows("2,ann,a,2024-05-18", header=TIMED))
    service.post_labels(project, [{"item": "1", "rater": "ann", "value": "b", "labeled_at": "2024-05-17"}])
    assert imported(service, project, first)["replaced"] == 1
    assert answers(service, project, "label") == {"1/ann": "b", "2/ann": "a"}


def test_a_log_of_one_day_ends_on_its_last_row_and_an_earlier_day_changes_nothing(service, project):
    log = ["1,ann,a,2024-05-17", "1,ann,b,2024-05-17", "1,ann,a,2024-05-17"]
    imported(service, project, rows(log[0], header=TIMED))
    imported(service, project, rows(*log, header=TIMED))
    assert answers(service, project, "label") == {"1/ann": "a"}
    assert counts(imported(service, project, rows(*log, "2,ann,a,2024-05-17", header=TIMED))) == (1, 0, 1)
    assert len(service.all(f"{project}/labels/versions", item="1")) == 3
    late = imported(service, project, {"late.csv": rows("1,ann,b,2024-05-16", header=TIMED)})
    assert (answers(service, project, "label")["1/ann"], late["replaced"]) == ("a", 1)


def test_a_repeated_file_whose_labels_all_stand_is_not_tried_again(service, project, monkeypatch):
    file = rows(*(f"{n},ann,a" for n in range(5)))
    imported(service, project, file)
    service.post_labels(project, [("0", "bob", "b")])
    with monkeypatch.context() as patched:
        patched.delattr(write, "add_events")
        repeat = imported(service, project, file)
    assert (repeat["repeat"], counts(repeat), repeat["replaced"], repeat["missing"]) == (True, (0, 0, 5), 0, 0)
    service.post_labels(project, [("0", "ann", "b")])
    assert imported(service, project, file)["replaced"] == 1
