"""Tables of counts. The labels are simulated."""

from collections import Counter

import pytest

from kappawatch.domain.errors import InvalidInputError, TooLargeError
from tests.support.files import anonymous_labels, by_item, choices_of, csv_text, labels, read, simulated

KINDS = ("hate", "rude", "neither")
ITEMS = by_item(simulated(raters="abcde", values=KINDS))
# Some items have fewer votes than others.
VOTES = {item: sorted(list(own.values())[: 3 + n % 3]) for n, (item, own) in enumerate(ITEMS.items())}


def counts(values):
    return [values.count(kind) for kind in KINDS]


def pairs(text, **options):
    return Counter(tuple(own.values()) for own in by_item(labels(text, **options)).values())


def test_counts_are_found_beside_a_total_a_majority_and_text():
    rows = [
        [item, len(own), *counts(own), KINDS.index(max(own, key=own.count)), f"Some words that someone wrote on {item}"]
        for item, own in VOTES.items()
    ]
    assert anonymous_labels(csv_text("id,count,hate,rude,neither,class,tweet", rows)) == VOTES


def test_counts_without_a_steady_total_are_asked_about():
    text = csv_text("id,hate,rude,neither", ([item, *counts(own)] for item, own in VOTES.items()))
    assert anonymous_labels(text, **choices_of(text)[0]) == VOTES


def test_no_is_a_category_and_a_few_rows_of_counts_are_asked_about():
    votes = {"a": ["no", "yes", "yes"], "b": ["no"] * 3, "c": ["yes"] * 2}
    assert anonymous_labels("item,n,yes,no\na,3,2,1\nb,3,0,3\nc,2,2,0") == votes
    assert choices_of("item,a,b,c\n1,3,0,0\n2,1,2,0\n3,0,0,3\n4,0,2,1")[0] == {"layout": "counts"}


def test_a_row_for_each_item_and_category():
    rows = [[item, value, count] for item, own in VOTES.items() for value, count in Counter(own).items()]
    assert anonymous_labels(csv_text("item,label,count", rows)) == VOTES


def test_raters_beside_their_sum_are_no_counts():
    ratings = by_item(simulated(values=(0, 1, 2)))
    text = csv_text("id,ann,bob,cy,total", ([item, *own.values(), sum(own.values())] for item, own in ratings.items()))
    assert {rater for _, rater in labels(text)} == {"ann", "bob", "cy"}


def test_labels_side_by_side_may_be_anonymous():
    text = csv_text("id,label1,label2,label3", ([item, *own[:3]] for item, own in VOTES.items()))
    assert anonymous_labels(text) == {item: own[:3] for item, own in VOTES.items()}
    with_majority = csv_text("id,label1,label2,label3,label", ([item, *own[:3], own[0]] for item, own in VOTES.items()))
    assert anonymous_labels(with_majority) == anonymous_labels(text)
    for stated in ({"layout": "wide"}, {"raters": ["label1"]}):
        assert {rater for _, rater in labels(text, **stated)} == {"label1", "label2", "label3"}
    rows = ([item, f"p{n % 3}", own[0], f"p{(n + 1) % 3}", own[1]] for n, (item, own) in enumerate(VOTES.items()))
    beside_names = csv_text("id,annotator1,label1,annotator2,label2", rows)
    assert anonymous_labels(beside_names) == {item: own[:2] for item, own in VOTES.items()}


@pytest.mark.parametrize(
    "text",
    [
        "rater,0,1\n0,20,5\n1,10,15",
        "Ann \\ Bob,1,0\n0,5,20\n1,15,10",
        "x,0,1,Total\n0,20,5,25\n1,10,15,25\nTotal,30,20,50",
        ",,Bob,\n,,0,1\nAnn,0,20,5\n,1,10,15",
        "ann,bob,n\n0,0,20\n0,1,5\n1,0,10\n1,1,15",
    ],
)
def test_a_confusion_table_gives_the_pairs_that_it_counts(text):
    assert pairs(text) == {("0", "0"): 20, ("0", "1"): 5, ("1", "0"): 10, ("1", "1"): 15}


def test_a_confusion_table_may_name_its_raters_in_the_margins_or_have_none():
    assert pairs(",B: yes,B: no\nA: yes,2,1\nA: no,0,3") == {("yes", "yes"): 2, ("yes", "no"): 1, ("no", "no"): 3}
    assert pairs(",yes,no,remark\nyes,2,1,checked\nno,0,3,checked").total() == 6
    bare = "20,5,1\n10,15,1\n1,2,30"
    assert pairs(bare, **choices_of(bare)[0])["2", "1"] == 10


@pytest.mark.parametrize(
    "text",
    [
        ",,a,b\nAnn,a,20,5\n,b,10,15",
        "a,b,ann\n20,5,a\n10,15,b",
        ",ann,a,b\n1,a,20,5\n2,b,10,15",
        ",,a,b,Total\nAnn,a,20,5,25\n,b,10,15,25\nTotal,,30,20,50",
    ],
)
def test_a_confusion_tables_rows_may_be_named_in_another_column_than_the_first(text):
    assert pairs(text) == {("a", "a"): 20, ("a", "b"): 5, ("b", "a"): 10, ("b", "b"): 15}


def test_a_frequency_under_any_name_is_asked_about():
    text = "ann,bob,Anzahl\n0,0,20\n0,1,5\n1,0,10\n1,1,15"
    assert pairs(text, **choices_of(text)[0]).total() == 50


def test_a_count_that_is_none_or_too_large_is_refused():
    with pytest.raises(InvalidInputError, match=r'line 3, column "b": "1.5" is not a count'):
        read("id,a,b\nx,1,2\ny,2,1.5", layout="counts", label=["a", "b"])
    with pytest.raises(InvalidInputError, match='"n/a" is not a count'):
        read(",a,b,c\na,n/a,2,1\nb,2,1,1\nc,0,0,9")
    with pytest.raises(TooLargeError):
        read(",a,b\na,99999999999,2\nb,2,1")
