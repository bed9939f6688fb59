"""Files of spans and boxes."""

import json

import pytest
from typer.testing import CliRunner

from kappawatch.cli.main import app
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.regions import corners
from tests.support.files import by_question, labels, read, zipped


def span(label, start, end):
    return {"label": label, "start": start, "end": end}


def box(label, x, y, width, height):
    return {"label": label, "x": x, "y": y, "width": width, "height": height}


def json_lines(*rows):
    return "\n".join(map(json.dumps, rows))


ANN, ACME = span("PER", 0, 3), span("ORG", 8, 12)
CAT = box("cat", 10, 20, 30, 40)
# Ben has looked at d2 and found nothing, and has not done d3.
SPANS = {("d1", "ana"): [ANN, ACME], ("d2", "ana"): [ANN], ("d3", "ana"): [], ("d1", "ben"): [ANN], ("d2", "ben"): []}
BOXES = {("a.jpg", "ana"): [CAT], ("b.jpg", "ana"): [], ("a.jpg", "ben"): []}
TEXT = "Ann and Acme sell."
BRAT = {
    "work/ana/d1.ann": "T2\tORG 7 13\t Acme \nT1\tPER 0 3\tAnn\nR1\tOwns Arg1:T1 Arg2:T2\n#1\tAnnotatorNotes T1\tok",
    "work/ana/d1.txt": TEXT,
    "work/ana/d2.ann": "T1\tPER 0 3\tAnn\r\n",
    "work/ana/d3.ann": "",
    "work/ben/d1.ann": "T1\tPER 0 3\tAnn\n",
    "work/ben/d1.txt": TEXT,
    "work/ben/d2.ann": "",
    "work/ben/d3.txt": TEXT,
}
TABLE = """doc,annotator,label,start,end
d1,ana,ORG,8,12
d2,ana,PER,0,3
d3,ana,,,
d1,ana,PER,0,3
d1,ben,PER,0,3
d2,ben,,,
"""


def voc(name, *objects):
    return f"<annotation><filename>{name}</filename>{''.join(objects)}</annotation>"


def voc_cat(xmax=40, extra=""):
    edges = f"<xmin>10</xmin><ymin>20</ymin><xmax>{xmax}</xmax><ymax>60</ymax>"
    return f"<object><name>cat</name><bndbox>{edges}</bndbox>{extra}</object>"


def cvat(**images):
    listed = "".join(f'<image id="0" name="{name}.jpg">{shapes}</image>' for name, shapes in images.items())
    return f"<annotations><version>1.1</version>{listed}</annotations>"


def coco(images, *annotations, first_id=1):
    listed = [{"id": number, "file_name": name} for number, name in enumerate(images, first_id)]
    drawn = [{"id": 9, "image_id": first_id, "category_id": 5, "bbox": [10, 20, 30, 40]} | each for each in annotations]
    return json.dumps({"images": listed, "annotations": drawn, "categories": [{"id": 5, "name": "cat"}]})


CVAT_CAT = '<box label="cat" xtl="10.00" ytl="20.00" xbr="40.00" ybr="60.00" occluded="0"/>'


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.jsonl": json_lines(*({"item": i, "rater": r, "value": v[::-1]} for (i, r), v in SPANS.items()))}, SPANS),
        (
            {
                f"{rater}.jsonl": json_lines(*({"item": i, "value": v} for (i, r), v in BOXES.items() if r == rater))
                for rater in ("ana", "ben")
            },
            BOXES,
        ),
        ({"spans.csv": TABLE}, SPANS),
        (
            {
                "ana.csv": "file,width,height,class,xmin,ymin,xmax,ymax\na.jpg,99,99,cat,10,20,40,60\nb.jpg,9,9,,,,,",
                "ben.csv": "filename;class;x;y;w;h\na.jpg;;;;;",
            },
            BOXES,
        ),
        (BRAT, SPANS),
        ({"upload.zip": zipped(BRAT | {"work/annotation.conf": "[entities]"})}, SPANS),
        (
            {
                "ana/Annotations/a.xml": voc("a.jpg", voc_cat()),
                "ana/Annotations/b.xml": voc("b.jpg"),
                "ben/Annotations/a.xml": voc("a.jpg"),
            },
            BOXES,
        ),
        (
            {
                "ana.zip": zipped({"annotations.xml": cvat(a=CVAT_CAT, b=""), "images/a.jpg": "x"}),
                "ben.xml": cvat(a=""),
            },
            BOXES,
        ),
        (
            {
                "ana/annotations/instances_default.json": coco(["a.jpg", "b.jpg"], {}),
                "ben/annotations/instances_default.json": coco(["a.jpg"], first_id=7),
            },
            BOXES,
        ),
    ],
    ids=["rest", "rest per rater", "table", "table per rater", "brat", "brat zip", "voc", "cvat", "coco"],
)
def test_a_listed_item_without_regions_is_an_empty_answer_and_an_absent_one_is_missing(files, expected):
    assert labels(files) == expected


def test_regions_and_categories_share_a_file_in_the_rest_form_and_text_is_kept_only_if_asked_for():
    row = {"item": 1, "rater": "ana", "item_text": TEXT}
    padded = ANN | {"end": 4, "text": "Ann "}
    rows = json_lines(row | {"question": "names", "value": [padded]}, row | {"question": "tone", "value": "calm"})
    assert by_question({"a.jsonl": rows}) == {("names", "1", "ana"): [ANN], ("tone", "1", "ana"): "calm"}
    assert read({"a.jsonl": rows}, text="item_text").events[0].value == [ANN | {"text": "Ann"}]
    assert {event.item_text for event in read(BRAT).events} == {None}
    first = read(BRAT, text="text").events[0]
    assert (first.item_text, first.value[1]) == (TEXT, ACME | {"text": "Acme"})


def test_a_table_whose_places_belong_to_its_items_holds_categories():
    segments = "item,rater,start,end,label\n1,ana,0,5,a\n1,ben,0,5,b\n2,ana,5,9,a\n2,ben,5,9,a\n"
    assert labels(segments)["1", "ben"] == "b"
    assert labels(segments, scale="spans")["1", "ben"] == [span("b", 0, 5)]
    timed = "item,rater,start,end,label\n1,ana,1700000000,1700000009,a\n1,ben,1700000020,1700000025,b\n"
    assert labels(timed)["1", "ben"] == "b"
    since_login = timed.replace("17000000", "1")
    assert labels(since_login)["1", "ben"] == "b"
    assert "--scale spans" in read(since_login).notes[0]
    one_box_each = "item,label,xmin,ymin,xmax,ymax\n1,cat,1,2,30,40\n2,dog,5,6,70,80\n"
    assert "--scale boxes" in read(one_box_each, rater_name="ana").notes[0]
    assert labels(since_login, scale="spans")["1", "ben"] == [span("b", 120, 125)]


def test_a_table_of_regions_gives_attributes_and_teams():
    table = "doc,rater,vendor,lang,label,start,end\nd1,ana,north,ja,PER,0,3\nd1,ana,north,ja,ORG,8,12\n"
    reading = read(table, attribute=["lang"], team="vendor")
    [event] = reading.events
    assert (event.value, event.item_attributes, reading.teams) == ([ANN, ACME], {"lang": "ja"}, {"ana": "north"})


def test_every_tagging_scheme_gives_the_same_spans():
    tokens = ["Ann", "Lee", "Bob", "at", "#", "Acme"]
    schemes = {
        "bio.conll": "B-PER I-PER B-PER O O B-ORG",
        "iob1.txt": "I-PER I-PER B-PER O O I-ORG",
        "bioes.tsv": "B-PER E-PER S-PER O O S-ORG",
        "bilou.bio": "B-PER L-PER U-PER O O U-ORG",
    }
    files = {
        name: "-DOCSTART- -X- O\n\n"
        + "".join(f"{token} NN {tag}\n" for token, tag in zip(tokens, tags.split(), strict=True))
        + "\nYes NN O\n"
        for name, tags in schemes.items()
    }
    found = labels(files)
    first, second = sorted({item for item, _ in found})
    for rater in ("bio", "iob1", "bioes", "bilou"):
        assert found[first, rater] == [span("PER", 0, 2), span("PER", 2, 3), span("ORG", 5, 6)]
        assert found[second, rater] == []


def test_conll_documents_in_a_folder_per_rater_are_kept_apart_and_a_short_file_lacks_its_last_items():
    one, two = "Hi\tO\n\n", "Hi\tO\n\nAnn\tB-PER\n"
    found = labels({"ana/x.conll": two, "ana/y.conll": one, "ben/x.conll": one, "ben/y.conll": one})
    assert sorted((item[:12], rater) for item, rater in found) == [
        ("x/sentence 1", "ana"),
        ("x/sentence 1", "ben"),
        ("x/sentence 2", "ana"),
        ("y/sentence 1", "ana"),
        ("y/sentence 1", "ben"),
    ]


def test_cvat_turns_a_box_clockwise_about_its_centre_in_each_of_its_formats():
    angle = "<attributes><attribute><name>rotation</name><value>90.0</value></attribute></attributes>"
    files = {
        "ana.xml": cvat(a=CVAT_CAT.replace("occluded", 'rotation="90.00" occluded')),
        "ben/a.xml": voc("a.jpg", voc_cat(extra=angle)),
        "cy.json": coco(["a.jpg"], {"attributes": {"rotation": 90}}),
    }
    found = labels(files)
    assert len(found) == 3
    for [turned] in found.values():  # 30 wide and 40 high about (25, 40)
        assert corners(turned) == [pytest.approx(each) for each in [(45, 25), (45, 55), (5, 55), (5, 25)]]


def test_what_is_not_scored_is_named_and_gold_and_models_may_be_among_the_raters():
    shapes = '<polygon label="cat" points="0,0;9,0;0,9"/><mask label="cat" rle="1"/><points label="eye" points="1,1"/>'
    files = {"r/ana.xml": cvat(a=shapes), "gold.json": coco(["a.jpg"], {}, {"iscrowd": 1}), "yolo.xml": cvat(a="")}
    reading = read(files, codebook='[raters]\nyolo = "model"')
    assert reading.roles == {"gold": "gold", "yolo": "model"}
    assert reading.events[0].value == [{"label": "cat", "points": [[0, 0], [9, 0], [0, 9]]}]
    assert {"r/ana.xml: not scored: masks (1), keypoints (1).", "gold.json: not scored: crowds (1)."} < {*reading.notes}
    assert read(BRAT).notes == ["work/ana: not scored: relations (1)."]


DETECTIONS = json.dumps([{"image_id": 1, "category_id": 5, "bbox": [10, 20, 30, 40], "score": 0.9}])


def test_coco_results_are_a_models_answers_on_every_image():
    files = {"ben.json": coco(["a.jpg", "b.jpg"]), "yolo.json": DETECTIONS}
    assert read(files).roles == {"yolo": "model"}
    assert labels(files) == {
        ("a.jpg", "ben"): [],
        ("b.jpg", "ben"): [],
        ("a.jpg", "yolo"): [CAT],
        ("b.jpg", "yolo"): [],
    }


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.csv": TABLE.replace("8,12", "8,2")}, r"a.csv, line 2: .*end \(2\) is not after its start \(8\)"),
        ({"a.csv": TABLE.replace("d2,ben,,,", "d2,ben,PER,,")}, "a.csv, line 7: .*start must be a finite number"),
        ({"a.jsonl": json_lines({"item": 1, "rater": "a", "value": [CAT | {"x": float("nan")}]})}, "line 1.*its x"),
        ({"a.csv": TABLE.replace("8,12", "NaN,12")}, "a.csv, line 2: .*start must be a finite number"),
        ({"a.csv": TABLE.replace("d1,ana,ORG", "d1,Ana,ORG")}, '"d1" is listed twice.*--exact-names'),
        ({"a.csv": TABLE.replace("8,12", '8,"1,200"')}, 'line 2, column "end": 1,200 could be a decimal'),
        ({"a.csv": TABLE.replace(",", ";").replace("8;12", "1.000;1.003")}, "1.000 could be a decimal"),
        (BRAT | {"work/ben/d2.ann": "\nT1\tPER 5 3\tx"}, "work/ben/d2.ann, line 2: .*not after its start"),
        (BRAT | {"work/ben/d2.ann": "T1\tPER five\tx"}, "work/ben/d2.ann, line 1: is no line of a brat file"),
        (BRAT | {"work/ben/d1.txt": f" {TEXT}"}, "work/ben/d1.ann: its .txt file differs"),
        ({"d1.ann": ""}, "does not say who did the work"),
        ({"ana.conll": "A O\nb O\n", "ben.conll": "A O\nc O\n"}, 'ben.conll, line 2: has "c" where ana.conll, line 2'),
        ({"ana.conll": "A O\nb O\n", "ben.conll": "A O\n\nb O\n"}, "line 2: has the end of a sentence where"),
        ({"ana.conll": "A O\nb PER\n"}, "ana.conll, line 2: .*must be a token and then a tag"),
        ({"ana/a.xml": voc("a.jpg", voc_cat(), voc_cat(xmax=10))}, "ana/a.xml, object 2: .*no area"),
        ({"ana/a.xml": voc("a.jpg"), "ana/b.xml": voc("a.jpg")}, '"a.jpg" is listed twice'),
        ({"ana.xml": cvat(a=CVAT_CAT.replace("40.00", "nan"))}, 'image "a.jpg", shape 1: .*finite'),
        ({"ana.xml": '<annotations><track id="0"/></annotations>'}, r"only video tracks \(1\), which are not scored"),
        ({"ana.xml": '<!DOCTYPE a [<!ENTITY e "x">]><annotation>&e;</annotation>'}, "entities"),
        ({"ana.xml": "<annotation>"}, "not valid XML"),
        ({"ana.json": coco(["a.jpg"], {"bbox": [1, 2, 0, 4]})}, r"ana.json, annotations\[0\] \(id 9\): .*no area"),
        ({"a.json": coco(["a.jpg"]), "b.json": coco(["b.jpg"]), "m.json": DETECTIONS}, "give the id 1 to different"),
        ({"ana.json": coco(["a.jpg"], {"image_id": 4})}, "image_id is not among the images"),
    ],
)
def test_a_malformed_file_is_refused_with_the_place(files, message):
    with pytest.raises(InvalidInputError, match=message):
        read(files)


def test_the_commands_take_a_folder(tmp_path):
    others = {"work/README.txt": "Read me", "work/ana/.stats_cache": "x", "work/annotation.conf": "[entities]"}
    for name, content in (BRAT | others).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    result = CliRunner().invoke(app, ["report", str(tmp_path / "work"), "--json"])
    assert result.exit_code == 0, result.output
    question = json.loads(result.stdout)["questions"]["label"]
    assert question["scores"]["f1"]["value"] == pytest.approx(2 * 1 / (3 + 1))


def test_the_public_crowd_boxes_need_no_flag(data_folder):
    reading = read({name: (data_folder / "crowd_boxes" / name).read_bytes() for name in ("labels.jsonl", "gold.jsonl")})
    by_people = [event.value for event in reading.events if event.rater != "gold"]
    assert (len(by_people), sum(map(len, by_people)), reading.roles) == (1_723, 7_533, {"gold": "gold"})
