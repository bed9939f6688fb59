import csv
import io
import json

import pytest
from pyarrow import parquet

from tests.consensus.exporting import export, refusal, votes


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.both_databases
def test_a_table_has_a_column_for_each_question_and_attribute_in_every_format(service, project):
    assert rows_of(export(service, project)) == []
    service.ok("PUT", f"{project}/questions/size", {"scale": "interval"})
    for name, shown in {"1": "Ana", "2": "Bo", "3": "Bo"}.items():
        service.ok("PUT", f"{project}/raters/{name}", {"display_name": shown})
    rows = votes("=1+1", "@cat", "@cat", "dog", question="pet", item_attributes={"language": "ja", "pet": "+x"})
    rows += votes("=1+1", ["a", "b"], ["b"], ["a", "b"], question="tags") + votes("=1+1", 2.5, 2.5, question="size")
    rows += votes("two", "dog", "@cat", question="pet", item_text="Two") + votes("three", "dog", question="pet")
    rows += [{"item": "two", "rater": "lead", "value": "DOG", "question": "pet", "adjudication": True}]
    service.post_labels(project, rows)  # no job has run

    first, second, third = rows_of(export(service, project, answers=True, shares=True))
    expected = {"item": "'=1+1", "pet": "'@cat", "pet.decided_by": "consensus", "pet.n_labels": "3", "size": "2.5"}
    expected |= {"tags": '["a","b"]', "language": "ja", "pet (2)": "'+x", "pet.share.@cat": "0.6667"}
    expected |= {"pet.rater.Ana": "'@cat", "pet.rater.Bo (3)": "dog", "tags.share.b": "1.0"}
    assert expected.items() <= first.items() and "pet.rater.lead" not in first
    assert [second[name] for name in ("pet", "pet.decided_by", "tags", "item_text")] == [
        "dog",
        "adjudication",
        "",
        "Two",
    ]
    assert third["pet.decided_by"] == "single"

    lines = [json.loads(line) for line in export(service, project, format="jsonl", answers=True).splitlines()]
    table = parquet.read_table(io.BytesIO(export(service, project, format="parquet", answers=True)))
    assert [{name: cell for name, cell in row.items() if cell is not None} for row in table.to_pylist()] == lines
    assert {"item": "=1+1", "pet": "@cat", "tags": ["a", "b"], "size": 2.5}.items() <= lines[0].items()

    (only,) = rows_of(export(service, project, question="pet", where="language:ja"))
    assert list(only)[:5] == ["item", "value", "decided_by", "confidence", "n_labels"]
    service.ok("PUT", f"{project}/questions/pet", {"scale": "interval"})
    assert 'The item "two" is settled with a value that is no number' in refusal(service, project)
