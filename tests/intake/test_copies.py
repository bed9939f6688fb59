"""A coder's file under the name of a copy."""

import pytest

from tests.support.captures import answers
from tests.support.files import workbook, zipped
from tests.support.uploads import counts, imported, upload

COPIES = ["Ann (1)", "Ann(2)", "Ann (12)", "Ann - Copy", "Ann - Copy (2)", "Copy of Ann", "Copy of Copy of Ann"]
COPIES += ["Ann copy", "Ann copy 2", "ann_copy", "Ann (copy)", "Ann (1) (1)", "Ann - Kopie", "Ann - コピー"]


def coded(codes):
    return "id,code\n" + "".join(f"{number},{code}\n" for number, code in enumerate(codes))


def raters(service, project):
    return {place.split("/")[1] for place in answers(service, project, "label")}


@pytest.mark.both_databases
def test_a_second_download_of_a_workbook_is_the_same_raters(service, project):
    def book(*codes):
        return workbook(Sheet1=[["id", "code"], *enumerate(codes)])

    imported(service, project, {"Ann.xlsx": book("a", "b", "a"), "Bob.xlsx": book("a", "b", "b")})
    reply = imported(service, project, {"Ann (1).xlsx": book("b", "b")})
    assert (counts(reply), reply["missing"], reply["tables"][0]["rater"]) == ((0, 1, 1), 1, "Ann")
    assert 'copy of the file of "Ann"' in reply["notes"][-1]
    assert raters(service, project) == {"Ann", "Bob"}


def test_a_copy_of_an_erased_raters_file_does_not_bring_them_back(service, project):
    imported(service, project, {"Ann.csv": coded("ab"), "Bob.csv": coded("aa")})
    service.ok("DELETE", f"{project}/raters/Ann")
    reply = imported(service, project, {"Ann (1).csv": coded("bb"), "Bob (1).csv": coded("ab")})
    assert raters(service, project) == {"Bob"}
    assert "Labels left out because their rater has been erased: 2." in reply["notes"]


def test_no_kind_of_copy_becomes_a_second_rater(service, project):
    imported(service, project, {"Ann.csv": coded("ab"), "Bob.csv": coded("aa")})
    for number, name in enumerate(COPIES):
        assert imported(service, project, {f"{name}.csv": coded("ab" + "a" * (number + 1))})["new"] == 1, name
    imported(service, project, {"all.zip": zipped({"Ann (3).csv": coded("ba"), "Bob (3).csv": coded("bb")})})
    assert raters(service, project) == {"Ann", "Bob"}


def test_the_original_after_its_copy_is_the_same_raters(service, project):
    imported(service, project, {"Ann (1).csv": coded("ab"), "Bob.csv": coded("aa")})
    assert imported(service, project, {"Ann.csv": coded("bb")})["changed"] == 1
    assert raters(service, project) == {"Ann (1)", "Bob"}


def test_numbered_raters_stay_apart(service, project):
    imported(service, project, {"Coder (1).csv": coded("ab"), "Coder (2).csv": coded("aa")})
    imported(service, project, {"Coder (2) (1).csv": coded("bb"), "Coder (3).csv": coded("ba")})
    assert raters(service, project) == {"Coder (1)", "Coder (2)", "Coder (3)"}
    assert answers(service, project, "label")["0/Coder (2)"] == "b"


def test_a_named_rater_and_a_column_of_raters_are_taken_at_their_word(service, project):
    imported(service, project, {"Ann.csv": coded("ab"), "Bob.csv": coded("aa")})
    imported(service, project, {"Ann (1).csv": coded("bb")}, rater_name="Ann (1)")
    imported(service, project, "item,rater,label\n0,Bob (2),a\n")
    assert raters(service, project) == {"Ann", "Ann (1)", "Bob", "Bob (2)"}


@pytest.mark.parametrize(
    ("earlier", "names", "cause"),
    [
        ("Ann", ["Ann (1)", "Ann (2)"], 'both seem to be by "Ann"'),
        ("Ann (1)", ["Ann (2)", "Bob"], "--rater-name"),
        ("Cy", ["Ann", "Ann copy 2"], "copy"),
    ],
)
def test_an_unclear_copy_is_refused(service, project, earlier, names, cause):
    imported(service, project, {f"{earlier}.csv": coded("ab"), "Bob.csv": coded("aa")})
    refused = upload(service, project, {f"{name}.csv": coded("bb") for name in names})
    assert (refused.status_code, cause in refused.json()["detail"]) == (422, True)
