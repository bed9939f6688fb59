"""A mapping is plain data, and the reader obeys it. `support.files.read` also sends each one through JSON."""

import json
import tomllib
from datetime import UTC, datetime

import pytest

from kappawatch.connectors.registry import FILE_READER
from kappawatch.domain.declaration import Declaration
from kappawatch.domain.errors import InvalidInputError
from kappawatch.files.codebook import Codebook, Context
from kappawatch.files.guess import plain_tables
from kappawatch.files.guess.layouts.base import TableLayout
from kappawatch.files.mapping import Mapping
from kappawatch.files.options import ReadOptions
from kappawatch.files.reader import open_files
from kappawatch.files.tables import InputFile
from tests.support.files import input_files, labels, workbook

guess, read, read_files = FILE_READER.guess, FILE_READER.read, FILE_READER.read_files

STUDY = """Pilot study

item;rater;score;labeled_at;notes
1;Ann;1,5;13/02/2024;
1;bob;NA;01/02/2024;unsure
2;ann;2;01/02/2024;
2;bob;3;01/02/2024;
3;Ann;4;01/02/2024;
3;gold;4;01/02/2024;
"""


def opened(files):
    return open_files(input_files(files))


def read_as(files, toml):
    return read(opened(files), Mapping.model_validate(tomllib.loads(toml)))


def answers(reading):
    return {(event.question, event.item, event.rater): event.value for event in reading.events}


def test_the_guess_states_each_decision():
    mapping = guess(opened(STUDY), Context(ReadOptions(scale="interval")))
    assert mapping.model_dump(exclude_defaults=True, exclude={"notes": True, "tables": {0: {"notes"}}}) == {
        "tables": [
            {
                "file": "labels.csv",
                "skip_rows": 2,
                "item": ["item"],
                "rater": "rater",
                "labels": [{"column": "score", "question": "label"}],
                "time": "labeled_at",
                "dates": "day-first",
            }
        ],
        "rater_spellings": {"ann": "Ann"},
        "questions": {"label": {"declaration": {"scale": "interval"}, "na_is_missing": True, "decimal_comma": True}},
        "assumed_roles": {"gold": "gold"},
    }


@pytest.mark.parametrize("dump", [{}, {"exclude_none": True}, {"exclude_defaults": True}])
def test_a_mapping_survives_json_and_reads_the_same(dump):
    files = {"labels.csv": STUDY, "cy.csv": "id,rater,themes\n1,cy,a|b\n2,cy,\n"}
    context = Context(codebook=Codebook(questions={"themes": {"scale": "multilabel", "blank": []}}))
    mapping = guess(opened(files), context)
    taken_back = Mapping.model_validate_json(mapping.model_dump_json(**dump))
    assert taken_back == mapping
    reading = read(opened(files), taken_back)
    assert reading == read_files(input_files(files), context)
    assert answers(reading)["score", "1", "Ann"] == "1.5"
    assert answers(reading)["themes", "2", "cy"] == []


def test_columns_have_the_roles_that_the_mapping_gives_whatever_their_names():
    file = "item,rater,label,gold\nann,1,x,yes\nbob,1,y,no\n"
    assert labels(file) == {("ann", "1"): "x", ("bob", "1"): "y"}
    mapping = """[[tables]]
        file = "labels.csv"
        item = ["rater"]
        rater = 1
        labels = [{column = "gold", question = "right"}]"""
    assert answers(read_as(file, mapping)) == {("right", "1", "ann"): "yes", ("right", "1", "bob"): "no"}


def test_a_mapping_reads_a_layout_that_the_guess_refuses():
    file = "id,topic_ann,topic_bob,tone_ann,tone_bob\na,tax,war,1,2\n"
    with pytest.raises(InvalidInputError, match="several questions"):
        guess(opened(file))
    mapping = """[[tables]]
        file = "labels.csv"
        item = ["id"]
        labels = [
            {column = "topic_ann", rater = "ann", question = "topic"},
            {column = "tone_bob", rater = "bob", question = "tone"},
        ]"""
    assert answers(read_as(file, mapping)) == {("topic", "a", "ann"): "tax", ("tone", "a", "bob"): "2"}


def test_rows_are_left_out_only_where_the_mapping_says():
    file = "item,ann\n1,2\n2,3\n\nTotal,5\n"
    table = '[[tables]]\nfile = "labels.csv"\nitem = [1]\nlabels = [{column = 2, rater = "ann"}]\n'

    def items(settings):
        return [event.item for event in read_as(file, table + settings).events]

    assert items("") == ["1", "2", "Total"]
    assert items("header = false") == ["item", "1", "2", "Total"]
    assert items("skip_rows = 1") == ["2", "Total"]
    assert items("extra_header_rows = 1\nfooter_rows = 1") == ["2"]
    assert items('omit_rows = {column = "item", values = ["TOTAL", "1"]}') == ["2"]


def test_cells_mean_what_the_mapping_says():
    file = 'item,ann\n1,NA\n2,"1,234"\n3,x\n4,a;b\n5,\n'
    table = '[[tables]]\nfile = "labels.csv"\nitem = [1]\nlabels = [{column = 2}]\nread_blanks = true\n'

    def values(settings):
        reading = read_as(file, f"{table}[questions.label]\n{settings}")
        return [answers(reading).get(("label", item, "ann")) for item in "12345"]

    assert values("") == ["NA", "1,234", "x", "a;b", None]
    assert values('na_is_missing = true\nmissing = ["X"]\ndecimal_comma = true') == [None, "1.234", None, "a;b", None]
    assert values('blank = 0\nspellings = {x = "y"}') == ["NA", "1,234", "y", "a;b", 0]
    assert values('separator = ";"') == [["NA"], ["1,234"], ["x"], ["a", "b"], None]


def test_names_roles_dates_and_scales_are_as_the_mapping_says():
    file = "item,rater,label,day\n1,Ann,1,01/02/2024\n1,ann,2,01/02/2024\n1,gold,2,01/02/2024\n1,m,2,01/02/2024\n"
    mapping = """rater_spellings = {m = "gpt"}
        roles = {gpt = "model"}
        questions.label.declaration = {scale = "ordinal"}
        [[tables]]
        file = "labels.csv"
        item = ["item"]
        rater = "rater"
        labels = [{column = "label"}]
        time = "day"
        """
    reading = read_as(file, mapping + 'dates = "month-first"')
    assert [event.rater for event in reading.events] == ["Ann", "ann", "gold", "gpt"]
    assert reading.roles == {"gpt": "model"}
    assert reading.declarations == {"label": Declaration(scale="ordinal")}
    assert reading.events[0].labeled_at == datetime(2024, 1, 2, tzinfo=UTC)
    with pytest.raises(InvalidInputError, match="could have the day or the month first"):
        read_as(file, mapping)


def test_rows_of_tags_are_one_answer_if_the_mapping_says_so():
    mapping = """[[tables]]
        file = "labels.csv"
        item = [1]
        rater = 2
        labels = [{column = 3, repeated_rows = {label = "tags"}}]"""
    assert answers(read_as("item,rater,label\n1,ann,a\n1,ann,b\n", mapping)) == {("label", "1", "ann"): ["a", "b"]}


def test_a_tools_export_is_a_plain_table_if_the_mapping_says_so():
    task = {"_input_hash": 7, "answer": "accept", "_annotator_id": "ann", "meta": {"tone": "calm"}}
    files = {"out.jsonl": json.dumps(task)}
    [table] = guess(opened(files)).tables
    assert (table.layout, table.item) == ("prodigy", ["_input_hash"])
    mapping = '[[tables]]\nfile = "out.jsonl"\nitem = ["_input_hash"]\nlabels = [{column = "meta.tone", rater = "bob"}]'
    assert answers(read_as(files, mapping)) == {("label", "7", "bob"): "calm"}


def test_the_mapping_of_a_label_studio_table_says_which_columns_are_answers():
    file = "id,annotation_id,annotator,created_at,tone,topic\n"
    file += "1,1,1,2024-05-17T14:30:00Z,calm,tax\n1,2,2,2024-05-17T14:30:00Z,angry,tax\n"
    [table] = guess(opened(file)).tables
    assert [label.column for label in table.labels] == ["tone"]
    mapping = '[[tables]]\nfile = "labels.csv"\nlayout = "label-studio-table"\nlabels = [{column = "topic"}]'
    [export] = read_as(file, mapping).annotations
    assert list(export.questions) == ["topic"]


def test_no_sheet_goes_unread_unless_the_mapping_says_so():
    files = {"book.xlsx": workbook(Data=[["id", "a"], [1, "x"]], Notes=[["id", "b"], [1, "y"]])}
    mapping = '[[tables]]\nfile = "book.xlsx"\nsheet = "Notes"\nitem = [1]\nlabels = [{column = 2}]'
    with pytest.raises(InvalidInputError, match='sheet "Data": is not in the mapping'):
        read_as(files, mapping)
    not_read = 'not_read = [{file = "book.xlsx", sheet = "Data"}]\n'
    assert answers(read_as(files, not_read + mapping)) == {("label", "1", "b"): "y"}


def test_uploads_of_one_name_are_told_apart():
    tables = open_files([InputFile("l.csv", f"item,rater,label\n1,{rater},x\n".encode()) for rater in ("ann", "bob")])
    assert [event.rater for event in read(tables, guess(tables)).events] == ["ann", "bob"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('file = "other.csv"', "other.csv: is in the mapping, but not among the files"),
        ('file = "labels.csv"\nlabels = [{column = "lable"}]', 'no column "lable" for the mapping'),
        ('file = "labels.csv"\nlabels = [{column = 0}]', 'no column "0" for the mapping'),
        ('file = "labels.csv"\nlabels = [{column = 3}]\nitem = [1]\nrater = 2\nrole = 3', '"x" must be human, model'),
        ('file = "labels.csv"\nlayout = "prodigy"', "for another format"),
        ('file = "labels.csv"\nlayout = "kappawatch"', "does not have the header"),
        ('file = "labels.csv"\nlayout = "doccano"', "needs one `item`"),
        ('file = "labels.csv"', "no labels were found"),
    ],
)
def test_a_mapping_that_does_not_fit_the_files_is_refused(settings, message):
    with pytest.raises(InvalidInputError, match=message):
        read_as("item,rater,label\n1,ann,x\n", f"[[tables]]\n{settings}")


def test_a_new_layout_needs_only_a_class_and_a_line_in_the_registry(monkeypatch):
    class Ballot(TableLayout):
        name = "ballot"

        def recognises(self, table, context):
            return table.columns[-1].name == "motion"

        def assign_roles(self, draft, context):
            *draft.labels, motion = draft.table.columns
            draft.item = [motion]

    monkeypatch.setattr(plain_tables, "LAYOUTS", [Ballot(), *plain_tables.LAYOUTS])
    file = "ann,bob,motion\naye,nay,m1\n"
    assert labels(file) == {("m1", "ann"): "aye", ("m1", "bob"): "nay"}
    assert guess(opened(file)).tables[0].layout == "ballot"
