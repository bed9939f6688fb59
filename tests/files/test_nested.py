"""Nested JSON in the shapes of published data sets. The labels are simulated."""

import json
from collections import Counter

import pytest

from kappawatch.domain.errors import InvalidInputError
from tests.support.files import anonymous_labels, by_item, by_question, choices_of, labels, read, simulated

ANSWERS = simulated()
ITEMS = by_item(ANSWERS)
RATERS = by_item({(rater, item): value for (item, rater), value in ANSWERS.items()})
SECOND = by_item(simulated(values=("1", "2", "3", "4"), seed=1))
BAGS = {item: sorted(own.values()) for item, own in ITEMS.items()}
TEXT = "A sentence of some length about the item {}."


def file(content, name="data.json"):
    return {name: json.dumps(content)}


def lines(records):
    return {"data.jsonl": "\n".join(map(json.dumps, records))}


def records(fields):
    return [{"id": item, "text": TEXT.format(item), **fields(own)} for item, own in ITEMS.items()]


def parallel(own):
    return {"annotators": list(own), "labels": list(own.values())}


NAMED = {
    "rater, item": file(RATERS),
    "item, rater": file(ITEMS),
    "beside a remark": file({"saved by": "a script", **RATERS}),
    "under one key": file({"results": ITEMS}),
    "beside facts": file({"version": 2, "meta": {"by": "us"}, "ratings": RATERS}),
    "by split": file({"train": records(parallel)[:20], "dev": records(parallel)[20:]}),
    "object of raters": lines(records(lambda own: {"annotations": own, "soft_label": {"yes": 0.5, "no": 0.5}})),
    "annotator objects": file(
        {
            item: {
                "post_id": item,
                "annotators": [
                    {"label": value, "annotator_id": name, "target": ["None"]} for name, value in own.items()
                ],
                "rationales": [[0, 0, 1], [0, 1, 1]],
                "post_tokens": ["the", "the", "end"],
            }
            for item, own in ITEMS.items()
        }
    ),
    "users": file(records(lambda own: {"votes": [{"user": name, "choice": value} for name, value in own.items()]})),
    "judges with reasons": file(
        records(lambda own: {"judges": {name: {"verdict": value, "reason": TEXT} for name, value in own.items()}})
    ),
    "pairs": lines(records(lambda own: {"annotations": list(own.items())})),
    "parallel lists": lines(records(parallel)),
    "parallel lists within": lines(
        records(lambda own: {"annotators": {"label": list(own.values()), "annotator_id": list(own)}})
    ),
    "joined": file(
        records(
            lambda own: {
                "annotations": ",".join(own.values()),
                "annotators": ",".join(own),
                "hard_label": "yes",
                "other_info": {"other annotations": {"rude": "0,0,1"}, "annotators group": "a,a,b"},
            }
        )
    ),
    "a list for each rater": file(
        {name: [{"id": item, "label": value} for item, value in own.items()] for name, own in RATERS.items()}
    ),
    "a record for each rater": file([{"annotator": name, "labels": own} for name, own in RATERS.items()]),
    "voters of each category": lines(
        records(
            lambda own: {
                "label_distribution": {
                    each: [name for name in own if own[name] == each] for each in ("yes", "no", "maybe")
                }
            }
        )
    ),
    "a file for each rater": {f"{name}.json": json.dumps(own) for name, own in RATERS.items()},
    "lists in cells": {
        "data.csv": "id,annotators,labels\n"
        + "\n".join(f'{item},"{list(own)}","{list(own.values())}"' for item, own in ITEMS.items())
    },
}


@pytest.mark.parametrize("shape", NAMED)
def test_named_raters_are_found_in_any_nesting(shape):
    assert labels(NAMED[shape]) == ANSWERS


ANONYMOUS = {
    "list": lines(records(lambda own: {"annotator_labels": list(own.values()), "gold_label": "yes"})),
    "by id": file({item: list(own.values()) for item, own in ITEMS.items()}),
    "objects": lines(records(lambda own: {"annotations": [{"label": value} for value in own.values()]})),
    "counter": lines(records(lambda own: {"label_counter": Counter(own.values()), "label_dist": [0.5, 0.5, 0.0]})),
    "votes": lines(records(lambda own: {"votes": Counter(own.values())})),
}


@pytest.mark.parametrize("shape", ANONYMOUS)
def test_no_rater_is_made_up_for_bare_labels(shape):
    assert anonymous_labels(ANONYMOUS[shape]) == BAGS


QUESTIONS = {
    "question, item, rater": file({"stance": ITEMS, "fluency": SECOND}),
    "item, rater, fields": file(
        {
            item: {name: {"stance": own[name], "fluency": SECOND[item][name]} for name in own}
            for item, own in ITEMS.items()
        }
    ),
    "question, rater, item": file(
        {
            "stance": RATERS,
            "fluency": by_item({(name, item): own[name] for item, own in SECOND.items() for name in own}),
        }
    ),
    "rows of questions": lines(
        {
            "id": item,
            "rater": name,
            "answers": [{"question": "stance", "value": value}, {"question": "fluency", "value": SECOND[item][name]}],
        }
        for (item, name), value in ANSWERS.items()
    ),
    "side by side": lines(
        {"id": item, "stance": own, "fluency": SECOND[item], "text": TEXT} for item, own in ITEMS.items()
    ),
    "parallel": lines(
        {"id": item, "raters": list(own), "stance": list(own.values()), "fluency": list(SECOND[item].values())}
        for item, own in ITEMS.items()
    ),
}


@pytest.mark.parametrize("shape", QUESTIONS)
def test_several_questions_stay_apart(shape):
    found = by_question(QUESTIONS[shape])
    assert {(item, rater): value for (question, item, rater), value in found.items() if question == "stance"} == ANSWERS
    assert (len(found), found["fluency", "t3", "bob"]) == (180, SECOND["t3"]["bob"])


def test_every_list_beside_the_labels_is_a_question_unless_it_describes_the_raters():
    data = lines(records(lambda own: parallel(own) | {"heft": list(own.values()), "age_annotators": [20, 30, 20]}))
    assert {question for question, _, _ in by_question(data)} == {"labels", "heft"}


def test_scores_beside_their_majority_are_named_for_their_question_and_text_is_no_id():
    instances = [
        {"id": item, "instance": TEXT.format(item), "annotations": {"safety": {"scores": own, "majority_human": "no"}}}
        for item, own in BAGS.items()
    ]
    assert anonymous_labels(file({"annotations": [{"metric": "safety"}], "instances": instances}), "safety") == BAGS


def test_raters_listed_beside_as_many_responses_did_not_give_those():
    responses = [{"response": TEXT.format(item), "model": item, "natural": own} for item, own in BAGS.items()]
    data = file([{"annotators": list(RATERS), "responses": responses[n : n + 3]} for n in range(0, 30, 3)])
    assert list(anonymous_labels(data, "natural").values()) == list(BAGS.values())


def test_two_panels_are_asked_about_and_an_id_may_have_two_parts():
    def panel(item):
        return [{"coherence": int(value), "fluency": 5} for value in SECOND[item].values()]

    data = lines(
        {
            "id": f"d{n // 2}",
            "model_id": f"m{n % 2}",
            "expert_annotations": panel(item),
            "turker_annotations": panel("t0"),
        }
        for n, item in enumerate(ITEMS)
    )
    experts, _ = choices_of(data)
    found = by_question(data, **experts)
    assert (len(found), found["coherence", "d1/m1", "(anonymous 2)"]) == (180, SECOND["t3"]["bob"])


def test_keys_that_could_be_raters_or_items_are_asked_about():
    square = {
        item: {name: "yes" if item < name else "no" for name in ("kim", "lee", "max")} for item in ("ash", "oak", "yew")
    }
    outer, inner = choices_of(file(square))
    assert labels(file(square), **outer)["kim", "ash"] == labels(file(square), **inner)["ash", "kim"] == "yes"


def test_the_raters_are_the_keys_along_which_labels_agree():
    found = by_question(file({item: {"reif": own, "Größe": SECOND[item]} for item, own in ITEMS.items()}))
    assert found["Größe", "t3", "bob"] == SECOND["t3"]["bob"]


def test_joined_labels_without_raters_are_split_when_asked():
    data = file(records(lambda own: {"labels": ",".join(own.values())}))
    assert anonymous_labels(data, **choices_of(data)[-1]) == BAGS


def test_a_stray_remark_does_not_turn_items_into_raters():
    found = labels(file(RATERS | {"ann": RATERS["ann"] | {"remarks": "checked"}}))
    assert found.items() >= ANSWERS.items()


def test_a_few_long_lists_may_be_raters_in_order():
    data = file({"note": "in order", "labels": {name: list(own.values()) for name, own in RATERS.items()}})
    assert list(labels(data, **choices_of(data)[0]).values())[:30] == list(RATERS["ann"].values())


def test_one_coders_tags_and_variables_are_not_unfolded():
    tags = {f"{name}.jsonl": '{"id": 1, "tags": ["a", "b"]}\n{"id": 2, "tags": ["b"]}' for name in RATERS}
    assert labels(tags)["1", "ann"] == ["a", "b"]
    flat = lines(
        {"id": item, "rater": name, "answers": {"a": value, "b": value}} for (item, name), value in ANSWERS.items()
    )
    assert {question for question, _, _ in by_question(flat)} == {"answers.a", "answers.b"}


def test_parallel_lists_of_different_lengths_are_refused():
    data = records(parallel)
    data[7]["labels"].pop()
    with pytest.raises(InvalidInputError, match=r"line 8.*differ in length"):
        read(lines(data))


def test_models_and_gold_may_come_in_files_of_their_own():
    judges = {"gpt-4o": RATERS["ann"], "mine": RATERS["bob"]}
    files = (
        file(RATERS, "human_annotations.json") | file(judges, "llm_annotations.json") | file(RATERS["cy"], "gold.json")
    )
    reading = read(files)
    assert reading.roles == {"gpt-4o": "model", "mine": "model", "gold": "gold"}
    assert Counter(event.question for event in reading.events) == {"label": 180}


def test_lists_of_labels_are_found_where_most_items_have_only_one():
    lists = {f"t{n}": ["no", "yes", "yes"] if n % 10 == 0 else ["no"] for n in range(50)}
    assert anonymous_labels(lines({"id": item, "annotator_labels": own} for item, own in lists.items())) == lists
