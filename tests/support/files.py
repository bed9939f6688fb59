"""Files made in memory, and the reader's result in a form that is easy to compare."""

import io
import json
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from kappawatch.connectors.registry import FILE_READER
from kappawatch.domain.anonymous import is_anonymous
from kappawatch.domain.declaration import Declaration
from kappawatch.files.choices import AmbiguousFileError
from kappawatch.files.codebook import Codebook, Context, read_codebook
from kappawatch.files.mapping_text import as_toml, read_mapping
from kappawatch.files.options import ReadOptions
from kappawatch.files.tables import InputFile

CASES_FOLDER = Path(__file__).parents[1] / "files" / "cases"
CASES = {case["name"]: case for case in json.loads((CASES_FOLDER / "cases.json").read_text())}


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def input_files(files):
    """`files` is a dict of names and contents, or the content of labels.csv."""
    files = files if isinstance(files, dict) else {"labels.csv": files}
    return [InputFile(name, as_bytes(content)) for name, content in files.items()]


def read(files, codebook=None, declared=None, raters=(), **options):
    """Read the files, and check that their mapping, printed as TOML and taken back, reads the same."""
    files = input_files(files)
    context = Context(
        ReadOptions(**options),
        read_codebook(InputFile("codebook.toml", codebook.encode())) if codebook else Codebook(),
        {name: Declaration(**fields) for name, fields in (declared or {}).items()},
        raters,
    )
    reading = FILE_READER.read_files(files, context)
    printed = as_toml(*FILE_READER.propose(files, context))
    mapping = read_mapping(InputFile("mapping.toml", printed.encode()))
    again = FILE_READER.read_files(files, Context(questions=context.questions, raters=raters), mapping)
    assert without_account(again) == without_account(reading)
    return reading


def labels(files, question="label", **options):
    """{(item, rater): value} for a file's only question."""
    events = read(files, **options).events
    assert {event.question for event in events} == {question}
    return {(event.item, event.rater): event.value for event in events}


def by_question(files, **options):
    return {(event.question, event.item, event.rater): event.value for event in read(files, **options).events}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def without_account(reading):
    return replace(reading, notes=[], tables=[], mapping=None)  # a guessed mapping holds notes too


def choices_of(files, **options):
    """The flags of each choice with which the files are refused."""
    with pytest.raises(AmbiguousFileError) as asked:
        read(files, **options)
    return [choice.flags for choice in asked.value.choices]


def simulated(n_items=30, raters=("ann", "bob", "cy"), values=("yes", "no", "maybe"), seed=0, accuracy=0.75):
    """{(item, rater): value} of raters who are each right as often."""
    rng = random.Random(seed)
    truth = {f"t{n}": rng.choice(values) for n in range(n_items)}
    return {
        (item, rater): right if rng.random() < accuracy else rng.choice(values)
        for item, right in truth.items()
        for rater in raters
    }


def by_item(answers):
    """{item: {rater: value}}"""
    grouped = {}
    for (item, rater), value in answers.items():
        grouped.setdefault(item, {})[rater] = value
    return grouped


def anonymous_labels(files, question="label", **options):
    """{item: its sorted values}, for a file that names no rater."""
    found = labels(files, question, **options)
    assert all(is_anonymous(rater) for _, rater in found)
    return {item: sorted(own.values()) for item, own in by_item(found).items()}


def csv_text(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])
