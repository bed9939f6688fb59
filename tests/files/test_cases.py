"""Small invented files in the shapes that people bring. `cases/cases.json` has the right results."""

import krippendorff
import pytest

from kappawatch.domain.anonymous import is_anonymous
from kappawatch.files.choices import AmbiguousFileError
from kappawatch.files.options import ReadOptions
from tests.support.files import CASES, CASES_FOLDER, read


def files_of(case):
    return {name: (CASES_FOLDER / case["name"] / name).read_bytes() for name in case["files"]}


def options_of(case):
    options = {}
    for flag, value in zip(case["flags"][::2], case["flags"][1::2], strict=True):
        name = flag.removeprefix("--")
        options[name] = [*options.get(name, []), value] if ReadOptions.model_fields[name].default == [] else value
    return options


def alpha_of(events, scale):
    """By the krippendorff package, which has no distance between sets."""
    values = sorted({event.value for event in events})
    counts = {event.item: [0] * len(values) for event in events}
    for event in events:
        counts[event.item][values.index(event.value)] += 1
    return krippendorff.alpha(value_counts=list(counts.values()), level_of_measurement=scale or "nominal")


@pytest.mark.parametrize("name", CASES)
def test_each_case_is_read_with_no_more_than_its_flags(name):
    case = CASES[name]
    options = options_of(case)
    events = read(files_of(case), **options).events
    raters = {event.rater for event in events if not is_anonymous(event.rater)}
    assert len({event.question for event in events}) == 1
    assert (len({event.item for event in events}), len(raters) or None) == (case["n_items"], case["n_raters"])
    if options.get("scale") == "multilabel":
        assert max(len(event.value) for event in events) > 1  # `test_inspect.py` has its alpha
    else:
        assert alpha_of(events, options.get("scale")) == pytest.approx(case["alpha"], abs=1e-6)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case["must_ask"]])
def test_a_case_in_doubt_is_asked_about_and_the_first_choice_is_right(name):
    case = CASES[name]
    with pytest.raises(AmbiguousFileError) as asked:
        read(files_of(case))
    assert all(flag in str(asked.value) for flag in options_of(case) if flag != "scale")
    events = read(files_of(case), **asked.value.choices[0].flags).events
    assert alpha_of(events, None) == pytest.approx(case["alpha"], abs=1e-6)


@pytest.mark.parametrize("name", ["crowdflower_newline_choices", "qualtrics_export"])
def test_some_cases_need_no_flag_at_all(name):
    case = CASES[name]
    found, flagged = (read(files_of(case), **options).events for options in ({}, options_of(case)))
    assert found == flagged
