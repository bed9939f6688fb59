"""`inspect` prints a mapping, which `report`, `import` and the API take back."""

import json
import tomllib

import pytest
from typer.testing import CliRunner

from kappawatch.cli.main import app
from kappawatch.domain.errors import InvalidInputError
from tests.support.files import CASES, CASES_FOLDER

STUDY = "id,ann,bob,notes\na,1,1,\nb,2,x,unsure\nc,3,2,\nd,2,2,\n"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "study.csv").write_text(STUDY)
    return tmp_path


def scores(folder, mapping, *flags):
    (folder / "mapping.toml").write_text(mapping)
    report = json.loads(run("report", "study.csv", "--mapping", "mapping.toml", "--json", *flags))
    return report["questions"]["label"]["scores"]


def test_the_mapping_holds_the_flags_and_no_defaults(study):
    printed = run("inspect", "study.csv", "--missing", "x", "--scale", "ordinal")
    assert tomllib.loads(printed) == {
        "tables": [{"file": "study.csv", "layout": "wide", "item": ["id"], "labels": ["ann", "bob"]}],
        "questions": {"label": {"declaration": {"scale": "ordinal"}, "missing": ["x"]}},
    }
    assert '# Not read: "notes".' in printed
    found = scores(study, printed)
    assert (found["scale"], found["n_items"]) == ("ordinal", 3)
    assert scores(study, printed, "--scale", "interval")["scale"] == "interval"


def test_a_guess_at_a_question_is_printed_but_not_used_until_it_is_checked(study):
    printed = run("inspect", "study.csv")
    assert tomllib.loads(printed)["questions"] == {"label": {"missing": ["x"]}}
    with pytest.raises(InvalidInputError, match=r"delete `unanswered`.*stands among plain numbers"):
        scores(study, printed)
    assert scores(study, printed[printed.index("[[tables]]") :])["n_items"] == 3


def test_a_file_that_no_choice_reads_gets_an_outline(study):
    (study / "study.csv").write_text("wer,was,wie\n")
    printed = run("inspect", "study.csv")
    assert tomllib.loads(printed)["tables"][0]["file"] == "study.csv"


TABLE = '[[tables]]\nfile = "*.csv"\nitem = ["id"]\nlabels = ["ann", "bob"]\n'


@pytest.mark.parametrize(
    ("mapping", "flags", "message"),
    [
        ("[[tables]\n", [], r"mapping.toml: is not valid TOML.*line 1"),
        (TABLE + "itme = 1", [], "tables.0.itme: is not a known key"),
        (TABLE + 'rater_name = "ann"', [], "same rater and question"),
        (TABLE + '[questions.lable]\nmissing = ["x"]', ["--keep-na"], 'describes the question "lable"'),
        (TABLE, ["--item", "id"], "--item cannot be given with a mapping"),
        (TABLE, [], '"x" stands among plain numbers'),
    ],
)
def test_a_bad_mapping_is_refused_with_its_cause(study, mapping, flags, message):
    with pytest.raises(InvalidInputError, match=message):
        scores(study, mapping, *flags)


def test_an_upload_takes_the_mapping_of_a_file_in_any_folder(study, service, project):
    mapping = run("inspect", study / "study.csv", "--missing", "x", "--question", "tone")
    files = {"file": ("study.csv", STUDY), "mapping": ("mapping.toml", mapping)}
    assert service.post(f"{project}/imports", files=files).json()["new"] == 7
    assert "a,ann,tone,1" in service.get(f"{project}/labels?format=csv").text


def test_choices_on_several_lines_give_the_cases_alpha():
    case = CASES["crowdflower_newline_choices"]
    report = json.loads(run("report", CASES_FOLDER / case["name"] / case["files"][0], *case["flags"], "--json"))
    alpha = report["questions"]["topics"]["scores"]["krippendorff_alpha"]["value"]
    assert alpha == pytest.approx(case["alpha"], abs=1e-6)
