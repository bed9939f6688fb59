import csv
import json

import pytest
from typer.testing import CliRunner

from kappawatch.cli.main import app
from tests.support.files import workbook


def report(*arguments):
    return CliRunner().invoke(app, ["report", *map(str, arguments)], catch_exceptions=False).stdout


def results(*arguments):
    return json.loads(report(*arguments, "--json"))["questions"]


def alpha(question):
    return question["scores"]["krippendorff_alpha"]["value"]


# Alphas by the krippendorff package, on each set's labels.
@pytest.mark.parametrize(
    ("path", "flags", "expected"),
    [
        ("snow_rte/wide_no_header.csv", "", 0.241479),
        ("bluebirds/labels.csv", "", 0.125501),
        ("prodigy_presto/export.jsonl", "", 0.682557),
        ("labelstudio_leoka/export.json", "", 0.364209),
        ("labelstudio_leoka/labels.csv", "", 0.364209),
        ("mturk_reprohum/batch_results.csv", "--label Answer.best_redun", 0.188593),
        ("mturk_reprohum/raters_as_rows.csv", "--layout raters-as-rows", 0.188593),
        ("emobank_pilot/labels.csv", "--scale interval", 0.190386),
        ("emobank_pilot/labels.csv", "--scale ordinal", 0.184705),
    ],
)
def test_public_files_give_their_known_alpha(data_folder, path, flags, expected):
    *_, last = results(data_folder / path, *flags.split()).values()
    assert alpha(last) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("min_iou", [0.5, 1.0])
def test_leokas_spans_give_their_expected_scores(data_folder, min_iou):
    folder = data_folder / "labelstudio_leoka"
    expected = json.loads((folder / "expected_spans.json").read_text())[f"min_iou {min_iou}"]
    found = results(folder / "export.json", *["--min-iou", 1] * (min_iou == 1))["label"]
    scores = found["scores"]
    assert [scores[count] for count in ("n_items", "n_labels", "n_regions")] == [130, 389, 3257]
    assert alpha(found) == pytest.approx(expected["alpha"], abs=0.01)
    f1 = {"all": scores["f1"]["value"], "exact": scores["strict_f1"]["value"]}
    f1 |= {f"{row['a']} {row['b']}": row["f1"]["value"] for row in found["pairs"]}
    f1 |= {row["category"]: row["f1"]["value"] for row in found["categories"]}
    known = {"all": expected["f1"], "exact": 0.383789, **expected["pair_f1"], **expected["category_f1"]}
    assert f1 == pytest.approx(known, abs=5e-7)


def test_the_summary_and_the_page_of_boxes_give_f1(data_folder, tmp_path):
    summary = report(data_folder / "crowd_boxes" / "labels.jsonl", "--html", tmp_path / "report.html")
    assert ["label", "boxes", "200", "196", "0.61", "0.60"] in [line.split()[:6] for line in summary.splitlines()]
    for text in (summary, (tmp_path / "report.html").read_text()):
        assert "F1 = 0.61 (7,533 regions; 95% CI 0.58 to 0.64), or 0.32 at IoU 0.75" in text


def test_three_coders_workbooks_give_the_alpha_of_their_labels(data_folder, tmp_path):
    sheets = {}
    with (data_folder / "prodigy_presto/labels.csv").open(encoding="utf-8") as file:
        for n, row in enumerate(csv.DictReader(file)):
            sheet = sheets.setdefault(row["rater"], [["ID", "Texto", "Distorsión", "Seguro"]])
            sheet.append([row["item"], f"Una frase inventada sobre {row['item']}", row["label"], n % 2])
    for rater, rows in sheets.items():
        (tmp_path / f"{rater}.xlsx").write_bytes(workbook(Hoja1=rows))
    found = results(*tmp_path.glob("*.xlsx"))
    assert list(found) == ["Distorsión", "Seguro"]
    assert alpha(found["Distorsión"]) == pytest.approx(0.682557, abs=1e-6)
    assert {row["rater"] for row in found["Seguro"]["raters"]} == {"r001", "r002", "r003"}


def test_the_json_holds_what_the_service_answers(data_folder, service, project):
    path = data_folder / "labelstudio_leoka/labels.csv"
    assert service.post(f"{project}/imports", files={"file": (path.name, path.read_bytes())}).is_success
    service.tick()
    lists = ("pairs", "categories", "raters", "flags")
    served = {name: service.all(f"{project}/{name}") for name in (*lists, "slices", "teams")}
    found = results(path)["label"]
    assert found.pop("scores") | {"computed_at": None} == service.ok("GET", f"{project}/scores") | {"computed_at": None}
    assert found == served
    assert all(served[name] for name in lists)


@pytest.fixture
def two_raters(tmp_path):
    """The table 20, 5, 10, 15: they agree on 0.7 where chance gives 0.5, so Cohen's kappa is 0.4."""
    path = tmp_path / "labels.csv"
    rows = ["yes,yes"] * 20 + ["yes,no"] * 5 + ["no,yes"] * 10 + ["no,no"] * 15
    path.write_text("\n".join(["[bold]ann,\x1b[2Jbob:smile:", *rows]))
    return path


def test_the_summary_has_a_row_a_methods_sentence_and_the_columns(two_raters):
    text = report(two_raters)
    assert text.splitlines()[2].split()[:5] == ["label", "nominal", "50", "2", "0.40"]
    assert "among 2 raters, on the 50 items with two or more labels (100 labels)" in text
    assert "Cohen’s κ = 0.40 (unweighted; 95% CI" in text
    assert "wide layout" in " ".join(text.split())


def test_names_are_neither_markup_nor_escapes(two_raters):
    text = report(two_raters)
    assert "\x1b" not in text
    assert '"[bold]ann"' in text
    assert '"\\x1b[2Jbob:smile:"' in text


def test_the_threshold_can_be_set(two_raters):
    assert results(two_raters, "--threshold", 0.3)["label"]["scores"]["status"] == "ok"


def test_numbers_of_unknown_scale_get_no_sentence_for_a_paper(data_folder):
    text = report(data_folder / "emobank_pilot/labels.csv")
    assert ("--scale" in text, "Krippendorff" in text) == (True, False)


def test_a_report_needs_and_touches_no_database(processes, two_raters, tmp_path):
    processes.set(database_url="nonsense", broker_url="nonsense")
    processes.environment["PYTHONIOENCODING"] = "ascii"
    done = processes.run("report", two_raters)
    assert (done.returncode, done.stderr) == (0, "")
    assert list(tmp_path.iterdir()) == [two_raters]


def test_the_page_names_files_from_their_shared_folder_on(tmp_path):
    folder = tmp_path / "private"
    for coder, last_item in (("ann", 3), ("bob", 4)):
        (folder / coder).mkdir(parents=True)
        rows = [["Coding sheet"], [], ["item", "label"], [1, "yes"], [2, "no"], [last_item, "no"]]
        (folder / coder / f"{coder}.xlsx").write_bytes(workbook(Labels=rows))
    report(*sorted(folder.glob("*/*.xlsx")), "--html", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "private" not in page
    assert page.count("ann/ann.xlsx") == 3  # how it was read, its unmatched id, and where its table starts
