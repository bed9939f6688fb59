import pytest

from kappawatch.domain.errors import InvalidInputError
from tests.support.files import by_question, labels, read, workbook, zipped

ANSWERS = [("yes", "yes"), ("no", "yes"), ("no", "no"), ("yes", ""), ("no", "no")]
TEXTS = [f"The parcel number {n} came a day late" for n in range(5)]


def wide(header, row="{id},{a},{b}"):
    rows = [row.format(id=f"t{n}", n=n + 1, a=a, b=b, text=TEXTS[n]) for n, (a, b) in enumerate(ANSWERS)]
    return "\n".join([header, *rows] if header else rows)


def expected(item="t{}", raters=("ann", "bob"), start=0):
    return {
        (item.format(n), rater): value
        for n, row in enumerate(ANSWERS, start)
        for rater, value in zip(raters, row, strict=True)
        if value
    }


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("item,ann,bob", "{id},{a},{b}"),
        (",ann,bob", "{id},{a},{b}"),
        ("Beleg,ann,bob", "{id},{a},{b}"),
        ("Study 1\n\nBeleg,ann,bob", "{id},{a},{b}"),
        ("ann,bob,ID", "{a},{b},{id}"),
        ("No.,tweet_id,ann,bob", "{n},{id},{a},{b}"),
        ("id,text,ann,bob,notes", "{id},{text},{a},{b},{a}"),
        ("id,Inhalt,ann,bob", "{id},{text},{a},{b}"),
        (",id,ann,ann_confidence,bob", "{n},{id},{a},{n},{b}"),
        ("id,ann,bob,consensus,agree", "{id},{a},{b},{a},yes"),
        ("id,ann,bob,Final decision,majorityVote", "{id},{a},{b},{a},{a}"),
        ("id,ann,bob,Agree?,y_true,ann_bob_match", "{id},{a},{b},{a},{a},{b}"),
    ],
)
def test_a_wide_table_has_a_rater_for_each_column_of_labels_and_no_other(header, row):
    assert labels(wide(header, row)) == expected()


def test_a_wide_table_needs_neither_header_nor_ids():
    assert labels(wide("", "{id},{a},{b}")) == expected(raters=("column 2", "column 3"))
    assert labels(wide("", "{n},{a},{b}")) == expected("{}", ("column 2", "column 3"), 1)
    assert labels(wide("", "{a},{b}")) == expected("labels row {}", ("column 1", "column 2"), 1)
    assert labels(wide("ann,bob", "{a},{b}")) == expected("labels row {}", start=1)


@pytest.mark.parametrize("header", ["item,alice,bob", "id,A,B", "r1,r2", "Müller,李明", ""])
@pytest.mark.parametrize(
    "rows",
    [
        ["yes,no", "no,yes"],
        ["yes,yes", "no,no"] * 4,
        ["yes,no", "no,yes"] * 20,
        ["yes,no"] * 30,
        ["no,no", *["yes,no"] * 30],
        ["3,3", "3,1", "3,2", "3,4", "3,5"] * 6,
        ["pos,pos", "neg,neg", "neg,mixed"] * 10,
    ],
    ids=[
        "two rows",
        "perfect",
        "opposite",
        "constant",
        "one constant",
        "one constant number",
        "a category of one's own",
    ],
)
def test_raters_need_no_flag_however_they_agree(header, rows):
    lines = [f"t{n},{row}" for n, row in enumerate(rows)] if header.count(",") == 2 else rows
    events = read("\n".join([header, *lines])).events
    assert len({event.rater for event in events}) == 2
    assert [event.value for event in events] == [row.split(",")[at] for at in (0, 1) for row in rows]


def test_a_first_row_of_rising_ratings_is_no_header():
    assert len(labels("2,3,4\n2,2,4\n3,3,4\n")) == 9


def test_row_numbers_beside_words_are_ids_however_few():
    assert labels("1,yes,no\n2,no,yes\n").keys() == {(i, f"column {n}") for i in "12" for n in (2, 3)}


def test_the_result_says_when_columns_were_only_assumed_to_be_raters():
    text = wide("id,Wut,Freude")
    (note,) = read(text).notes
    assert '"Wut", "Freude" were each read as a rater' in note
    assert "--layout per-coder" in note
    assert {key[0] for key in by_question(text, layout="per-coder")} == {"Wut", "Freude"}
    assert read(text, layout="wide").notes == read(wide("id,rater 1,rater 2")).notes == []


def test_recal2s_pairs_are_pointed_out_and_read_as_a_question_each():
    text = "1,1,0,1\n0,0,1,1\n1,0,0,0\n"
    assert "--layout column-pairs" in read(text).notes[0]
    found = by_question(text, layout="column-pairs")
    first_row = {(question, rater): value for (question, item, rater), value in found.items() if item.endswith("1")}
    assert first_row == {
        ("variable 1", "coder 1"): "1",
        ("variable 1", "coder 2"): "1",
        ("variable 2", "coder 1"): "0",
        ("variable 2", "coder 2"): "1",
    }
    with pytest.raises(InvalidInputError, match="--layout column-pairs"):
        read("a,a,x,y\nb,a,y,y\n" * 3)
    with pytest.raises(InvalidInputError, match="do not make pairs"):
        read("1,1,0\n0,0,1\n", layout="column-pairs")


def test_a_rater_who_is_called_like_a_settled_label_is_mentioned_and_can_be_counted():
    text = wide("id,ann,bob,Ida Gold", "{id},{a},{b},{a}")
    assert 'no independent rater: "Ida Gold"' in read(text).notes[0]
    assert ("t0", "Ida Gold") in labels(text, codebook='raters."Ida Gold" = "human"')
    assert labels(wide("id,ann_final,bob_final")) == expected(raters=("ann_final", "bob_final"))


def test_rows_of_files_without_ids_are_different_items():
    events = read(
        {"may.csv": wide("rater 1,rater 2", "{a},{b}"), "june.csv": wide("rater 1,rater 2", "{a},{b}")}
    ).events
    assert len({event.item for event in events}) == 10


def test_measurements_without_a_header_are_all_raters():
    assert len(labels("1.5,1.7,1.4\n2.25,2.5,2.1\n3.75,3.1,3.3\n0.5,0.25,0.6\n")) == 12


def test_a_total_row_is_no_item():
    assert labels("id,ann,bob\nx,1,0\ny,1,1\nTotal,2,1\n").keys() == {(i, r) for i in "xy" for r in ("ann", "bob")}


def test_an_item_or_category_may_be_called_like_a_total():
    assert len(labels("item,rater,label\nkind,a,1\nkind,b,1\nmean,a,2\n")) == 3
    assert len(labels("ann,bob\ngood,good\naverage,good\n")) == 4


def test_a_column_that_describes_the_items_is_not_taken_for_the_labels():
    rows = "".join(f"{n},c{n % 3},{rater},x{(n + ord(rater)) % 2}\n" for n in range(20) for rater in "ab")
    assert labels("id,category,rater,label\n" + rows)["1", "a"] == "x0"


def test_columns_named_as_raters_leave_out_the_merged_label():
    found = labels(wide("id,outlet,is_reply,Coder 1,Coder 2,label", "{id},bbc,{a},{a},{b},{a}"))
    assert found == expected(raters=("Coder 1", "Coder 2"))


def test_raters_as_rows_are_read_only_when_asked():
    text = "coder,t0,t1,t2,t3,t4\nann,yes,no,no,yes,no\nbob,yes,yes,no,,no\n"
    with pytest.raises(InvalidInputError, match="--layout raters-as-rows"):
        read(text)
    assert labels(text, layout="raters-as-rows") == expected()
    assert labels("t0,coder,notes\nyes,ann,slow\n", layout="raters-as-rows") == {("t0", "ann"): "yes"}
    assert labels("1,2,,2\n1,1,2,2\n", layout="raters-as-rows") == {
        (f"labels column {n}", f"line {line}"): value
        for line, row in enumerate(["12 2", "1122"], 1)
        for n, value in enumerate(row, 1)
        if value != " "
    }


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("task,worker,label", "{item},{rater},{value}"),
        ("_unit_id,_worker_id,judgment", "{item},{rater},{value}"),
        ("id,tweet_id,annotator,class", "{n},{item},{rater},{value}"),
        ("id,batch_id,coder,code,gold", "{item},b1,{rater},{value},yes"),
        ("question,worker,answer", "{item},{rater},{value}"),
        ("clip,user,rating,time", "{item},{rater},{value},12.5"),
        ("item,question,rater,label", "{item},Is {item} the one that you asked for?,{rater},{value}"),
        ("item,annotator_id,annotator_name,label", "{item},id-{rater},{rater},{value}"),
    ],
)
def test_usual_names_in_a_long_table_are_recognised(header, row):
    rows = [row.format(n=n, item=i, rater=r, value=v) for n, ((i, r), v) in enumerate(expected().items())]
    assert labels("\n".join([header, *rows])) == expected()


def test_flags_name_any_other_columns_by_name_or_number():
    assert labels("a,b,c\nx,ann,1\n", "c", item=["a"], rater="B", label=["c"]) == {("x", "ann"): "1"}
    rows = "\n".join(f"{item}\t{rater}\t{value}" for (item, rater), value in expected().items())
    with pytest.raises(InvalidInputError, match="--item 1 --rater 2 --label 3"):
        read(rows)
    assert labels(rows, item=["1"], rater="2", label=["3"]) == expected()


def test_a_long_table_can_hold_several_questions():
    both = {("tone", "1", "ann"): "calm", ("topic", "1", "ann"): "tax"}
    assert by_question("item,rater,question,value\n1,ann,tone,calm\n1,ann,topic,tax\n") == both
    assert by_question("item,rater,tone,topic\n1,ann,calm,tax\n") == both


def test_text_is_kept_only_when_asked():
    text = wide("id,text,ann,bob", "{id},{text},{a},{b}")
    assert {event.item_text for event in read(text).events} == {None}
    assert {event.item_text for event in read(text, text="text").events} == set(TEXTS)


def test_the_result_says_which_columns_were_used():
    (table,) = read(wide("id,text,ann,bob", "{id},{text},{a},{b}")).tables
    assert (table.layout, table.columns) == ("wide", {"item": ["id"], "raters": ["ann", "bob"], "not read": ["text"]})


REPEATED = "".join(f"{item},{rater},{part},{item}\n" for item in "12" for rater in "ab" for part in ("x", "y"))


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("item,label\n1,yes\n2,no\n", "--rater-name"),
        ("id,sentiment,sarcasm\n1,0,1\n2,1,1\n", "--rater-name"),
        (wide("id,Thema,Ton", "{id},{a},calm"), "--layout per-coder"),
        ("item,wer,label\n1,ann,yes\n1,bob,no\n2,ann,no\n2,bob,no\n", "--rater"),
        ("item,rater,label,rating\n1,ann,yes,3\n", "--label"),
        ("doc_id,sentence_id,rater,label\n1,1,a,x\n1,2,a,x\n2,1,a,x\n2,2,a,x\n", "--item"),
        ("item,annotator,reviewer,label\n1,ann,cy,x\n1,bob,cy,x\n", "--rater"),
        ("item,rater,aspect,score\n" + REPEATED, '--question-column "aspect"'),
        ("id,joy_ann,joy_bob,rage_ann,rage_bob\n1,0,1,1,0\n2,1,0,0,1\n", "one question at a time"),
        (wide("id,ann,bob,Hinweis") + "\nt9,no,no,unsure", '--ignore "Hinweis"'),
        (wide("id,rater1,said1,rater2,said2", "{id},w{n},{a},w1,{a}"), "no value in common"),
        ("A,B\nA,A\nB,B\n", "--header or --no-header"),
        ("id,ann,ann\n1,0,1\n", "several columns are named"),
        (wide("id,ann,bob") + "\nt0,no,yes", 'line 7, column "ann": item "t0" has "no" here and "yes" in line 2'),
        ("1,2,3\n1,1,1\n2,2,3\n", "--header or --no-header"),
        ("101,102,103\n1,1,1\n2,2,3\n", "--header or --no-header"),
    ],
)
def test_where_two_readings_are_plausible_the_choice_is_named(text, choice):
    with pytest.raises(InvalidInputError, match=choice):
        read(text)


CODED = {"Ann": [(1, 0), (0, 0), (1, 1)], "Bob": [(1, 1), (0, 0), (0, 1)]}
BY_CODER = {
    (question, f"t{n}", coder): str(value)
    for coder, rows in CODED.items()
    for n, row in enumerate(rows)
    for question, value in zip(("Wut", "Freude"), row, strict=True)
}


def sheet(coder):
    return [["id", "Inhalt", "Wut", "Freude"], *([f"t{n}", TEXTS[n], *row] for n, row in enumerate(CODED[coder]))]


def as_csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    "files",
    [
        {f"{coder}.csv": as_csv(sheet(coder)) for coder in CODED},
        {f"{coder}/coding.csv": as_csv(sheet(coder)) for coder in CODED},
        {f"{coder}.xlsx": workbook(Sheet1=sheet(coder), Codebook=[["id", "x"]]) for coder in CODED},
        {f"{coder}.xlsx": workbook(A=sheet(coder)[:2], B=sheet(coder)[:1] + sheet(coder)[2:]) for coder in CODED},
        {
            f"{coder}/batch{n}.csv": as_csv([sheet(coder)[0], *rows])
            for coder in CODED
            for n, rows in enumerate([sheet(coder)[1:2], sheet(coder)[2:]])
        },
        {"all.xlsx": workbook(**{coder: sheet(coder) for coder in CODED})},
        {"all.zip": zipped({f"{coder}.csv": as_csv(sheet(coder)) for coder in CODED})},
        {"Ann.csv": as_csv(sheet("Ann")), "Bob.csv": as_csv(row[::-1] for row in sheet("Bob")).replace("Wut", "wut ")},
    ],
)
def test_each_coders_file_or_sheet_is_a_rater_and_each_variable_a_question(files):
    assert by_question(files) == BY_CODER


def test_the_settled_labels_are_no_coder():
    sheets = {coder: sheet(coder) for coder in CODED} | {"Consensus": sheet("Ann"), "Items": [["id", "text"], [1, "a"]]}
    assert by_question({"a.xlsx": workbook(**sheets)}) == BY_CODER
    assert len(read({"a.xlsx": workbook(**sheets)}).notes) == 2
    files = {"labels.csv": "item,rater,label\n1,ann,x\n", "gold.csv": "item,label\n1,y\n"}
    assert read(files, codebook='raters.gold = "gold"').roles == {"gold": "gold"}
    assert read({"ann.csv": files["gold.csv"], "gold.csv": files["gold.csv"]}).roles == {"gold": "gold"}
    with pytest.raises(InvalidInputError, match="independent coder"):
        read({"ann.csv": files["gold.csv"], "consensus.csv": files["gold.csv"]})


def test_a_column_of_ones_and_blanks_points_to_the_codebook():
    assert "`blank` in a --codebook" in read("id,joke\na,1\nb,\n", rater_name="ann").notes[0]


def test_one_coders_file_is_read_when_the_coder_is_named():
    found = by_question(as_csv(sheet("Ann")), rater_name="Ann")
    assert found == {key: value for key, value in BY_CODER.items() if key[2] == "Ann"}


def test_ids_that_match_no_other_coder_are_listed():
    reading = read({"ann.csv": "id,code\na,1\nb,1\n", "bob.csv": "id,code\na,1\nB,1\n"})
    assert reading.unmatched == {"ann.csv": ["b"], "bob.csv": ["B"]}


@pytest.mark.parametrize("text", ["id,code\n12.0,a\n", "id;code\n12,0;a\n"])
def test_ids_that_pandas_wrote_as_floats_still_match(text):
    assert read({"ann.csv": text, "bob.csv": "id,code\n12,a\n"}).unmatched == {}


def test_row_numbers_of_stacked_data_frames_are_no_labels():
    rows = "".join(f"{n},t{n},{rater},x\n" for rater in ("ann", "bob") for n in range(12))
    assert labels(",item,rater,Ton\n" + rows, "Ton") == {(f"t{n}", r): "x" for n in range(12) for r in ("ann", "bob")}


@pytest.mark.parametrize("texts", [TEXTS, [f"第{n}个包裹晚了1天" for n in "一二三四五"]])
def test_ids_that_were_numbered_afresh_in_each_file_are_not_joined(texts):
    def coded(order):
        return as_csv([["id", "text", "code"], *([n, text, text[-5:]] for n, text in enumerate(order, 1))])

    files = {"ann.csv": coded(texts), "bob.csv": coded(texts[::-1])}
    with pytest.raises(InvalidInputError, match=r'bob\.csv, line 2.*4 of their 5 items differ.*--item "text"'):
        read(files)
    assert labels(files, item=["text"]) == {(text, r): text[-5:].strip() for text in texts for r in ("ann", "bob")}
    corrected = {**files, "bob.csv": coded(["Another text", *texts[1:]])}
    assert len(labels(corrected)) == 10


@pytest.mark.parametrize(("name", "question"), [("code", "label"), ("Ton", "Ton")])
def test_row_numbers_alone_join_coders_only_when_asked(name, question):
    files = {"ann.csv": f",{name}\n0,x\n1,y\n", "bob.csv": f",{name}\n0,y\n1,y\n"}
    with pytest.raises(InvalidInputError, match="--by-position"):
        read(files)
    for options in ({"by_position": True}, {"item": ["1"]}):
        assert list(labels(files, question, **options).values()) == list("xyyy")


def test_coders_who_spell_the_same_codes_differently_are_not_scored_as_disagreeing():
    def coded(*codes):
        return as_csv([["id", "joke"], *([f"t{n}", codes[n % 2]] for n in range(6))])

    with pytest.raises(
        InvalidInputError, match=r'ann\.csv, line 2.*"ann" writes "false", "true" where others write "0", "1"'
    ):
        read({"ann.csv": coded("TRUE", "FALSE"), "bob.csv": coded(1, 0)})


def test_batches_of_a_wide_table_that_share_an_item_are_not_taken_for_coders():
    header, *rows = wide("id,ann,bob").splitlines()
    files = {"may.csv": "\n".join([header, *rows[:3]]), "june.csv": "\n".join([header, *rows[2:]])}
    with pytest.raises(InvalidInputError, match=r"shares few items.*--layout wide"):
        read(files)
    assert labels(files, layout="wide") == expected()


def test_a_variable_may_be_called_question():
    files = {f"{coder}.csv": as_csv(sheet(coder)).replace("Wut", "Question") for coder in CODED}
    assert by_question(files) == {(q.replace("Wut", "Question"), *key): v for (q, *key), v in BY_CODER.items()}


def test_rows_are_joined_by_position_only_when_asked_and_if_they_line_up():
    files = {"ann.csv": "code\nx\n\ny\n", "bob.csv": "code\nx\nx\nz\n"}
    with pytest.raises(InvalidInputError, match="--by-position"):
        read(files)
    found = labels(files, by_position=True)
    assert (found["row 3", "ann"], found["row 3", "bob"], len(found)) == ("y", "z", 5)
    with pytest.raises(InvalidInputError, match=r"has 2 rows, but ann\.csv has 3"):
        read({**files, "bob.csv": "code\nx\nx\n"}, by_position=True)
    with pytest.raises(InvalidInputError, match="not in the same order"):
        read({"ann.csv": "text,code\nA,x\nB,y\n", "bob.csv": "text,code\nB,y\nA,x\n"}, by_position=True)


@pytest.mark.parametrize("raters", [("Ann", "Bob"), ("rater 1", "rater 2")])
def test_a_sheet_for_each_question_is_not_taken_for_coders(raters):
    sheets = {
        name: [["id", *raters], *([n, values[n % 2], values[n % 2]] for n in range(12))]
        for name, values in {"Ton": ("calm", "angry"), "Thema": ("tax", "war")}.items()
    }
    with pytest.raises(InvalidInputError, match="--question-per-file"):
        read({"a.xlsx": workbook(**sheets)})
    found = by_question({"a.xlsx": workbook(**sheets)}, question_per_file=True)
    assert (found["Ton", "1", raters[0]], found["Thema", "1", raters[1]]) == ("angry", "war")


def test_typed_rater_names_fold_their_case_but_items_do_not():
    text = "item,rater,label\na,Ann Lee,x\nA,ann  lee,x\nb,Ann Lee ,x\n"
    assert labels(text).keys() == {("a", "Ann Lee"), ("A", "Ann Lee"), ("b", "Ann Lee")}
    assert {rater for _, rater in labels(text, raters=["ANN LEE"])} == {"ANN LEE"}


def test_spellings_that_are_read_as_one_rater_are_named():
    (note,) = read("item,rater,label\na,Ann,x\nb,Ann,x\nc,ann,x\na,bob,x\n").notes
    assert '"ann" as "Ann"' in note


@pytest.mark.parametrize("other", ["ana.", "ａｎａ", "Ana,", "a na", "ana\u2060"])
def test_rater_names_that_only_look_alike_are_asked_about(other):
    alone = f'item,rater,label\n1,"{other}",x\n1,ben,x\n'
    both = f"{alone}2,ana,x\n"
    for text, known in ((both, []), (alone, ["ana"])):
        with pytest.raises(InvalidInputError, match="differ only in punctuation"):
            read(text, raters=known)
    apart = {("1", other), ("1", "ben"), ("2", "ana")}
    assert labels(both, raters=["ana", other]).keys() == apart
    assert labels(both, raters=["ana"], role=[f"{other}=human"]).keys() == apart
    assert labels(both, exact_names=True).keys() == apart


def test_keeping_look_alikes_apart_does_not_make_a_human_of_gold():
    with pytest.raises(InvalidInputError, match='--role "gold_=gold"'):
        read("item,rater,label\n1,gold_,x\n1,ben,x\n", raters=["gold"])


def test_rater_names_with_other_numbers_do_not_look_alike():
    assert len(labels("item,rater,label\n1,r1.1,x\n1,r11,x\n")) == 2


def test_ids_that_differ_in_case_and_label_the_same_items_are_not_merged():
    text = "item,rater,label\n" + "".join(f"{n},{rater},x\n" for n in range(4) for rater in ("aB", "Ab"))
    with pytest.raises(InvalidInputError, match="--exact-names"):
        read(text)
    assert len(labels(text, exact_names=True)) == 8


@pytest.mark.parametrize(
    ("roles", "expected"),
    [(("human", "Gold", "human", "gold"), {"key": "gold"}), (("human", "human", "model", "model"), {})],
    ids=["of the raters", "of the items"],
)
def test_a_column_of_roles_keeps_gold_from_counting_as_a_human(roles, expected):
    rows = zip(roles, ("1,ann,yes", "1,key,no", "2,ann,no", "2,key,no"), strict=True)
    reading = read("Role,item,rater,value\n" + "".join(f"{role},{row}\n" for role, row in rows))
    assert (reading.roles, len(reading.events)) == (expected, 4)
