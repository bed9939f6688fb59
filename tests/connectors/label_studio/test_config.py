from datetime import UTC, datetime

import pytest

from kappawatch.connectors.label_studio.config import read_config

AT = datetime(2026, 1, 1, tzinfo=UTC)
AB = '<Choice value="a"/><Choice value="b"/>'
TREE = '<Choice value="Home" alias="h"><Choice value="Kitchen"/></Choice><Choice value="Office"/>'


@pytest.mark.parametrize(
    ("tag", "attributes", "inner", "scale", "categories"),
    [
        ("Choices", "", f"<View>{AB}</View>", "nominal", ["a", "b"]),
        ("Choices", 'choice="single-radio"', AB + AB, "nominal", ["a", "b"]),
        ("Choices", 'choice="multiple" value="$options"', AB, "multilabel", None),
        ("Choices", "", '<Choice value="1"/><Choice value="2"/><Choice value="3"/>', None, ["1", "2", "3"]),
        ("Choices", "", '<Choice value="1"/><Choice value="1.0"/>', "nominal", None),
        ("Rating", "", "", "ordinal", [1, 2, 3, 4, 5]),
        ("Rating", 'maxrating="3"', "", "ordinal", [1, 2, 3]),
        ("Rating", 'maxRating="999999999"', "", "ordinal", None),
        ("Taxonomy", "", TREE, "multilabel", ["h", "h>Kitchen", "Office"]),
        ("Taxonomy", 'leafsOnly="true" maxUsages="1"', TREE, "nominal", ["h>Kitchen", "Office"]),
    ],
)
def test_a_control_gives_its_scale_and_categories(tag, attributes, inner, scale, categories):
    question = read_config(f'<View><{tag} name="q" toName="t" {attributes}>{inner}</{tag}></View>', AT)["q"]
    assert (question.scale, question.categories, question.unsupported) == (scale, categories, None)


@pytest.mark.parametrize("control", ['Rating perRegion="true"', 'Choices perItem="True"', "BrushLabels", "DateTime"])
def test_other_controls_are_unscored(control):
    assert read_config(f'<View><{control} name="q" toName="t"/></View>', AT)["q"].unsupported


@pytest.mark.parametrize(
    ("around", "control", "is_answer"),
    [
        ("View", 'Choices choice="multiple"', True),
        ('View className="wide"', 'Choices choice="multiple" value="$options" required="false"', True),
        ("View", 'Choices choice="single"', False),
        ("View", "Taxonomy", False),
        ("View", 'Choices choice="multiple" required="true"', False),
        ("View", 'Choices choice="multiple" visibleWhen="region-selected"', False),
        ("View", 'Choices choice="multiple" whenChoiceValue="a"', False),
        ("View", 'Choices choice="multiple" perRegion="true"', False),
        ("View", 'Choices choice="multiple" perItem="true"', False),
        ('View visiblewhen="choice-unselected"', 'Choices choice="multiple"', False),
        ('Repeater on="$parts"', 'Choices choice="multiple"', False),
    ],
)
def test_a_blank_is_an_answer_where_several_choices_are_always_on_offer(around, control, is_answer):
    nested = f'<{around}><View><{control} name="q" toName="t"/></View></{around.split()[0]}>'
    config = read_config(f'<View>{nested}<Choices name="next" toName="t" choice="multiple"/></View>', AT)
    assert (bool(config["q"].blank_is_answer), config["next"].blank_is_answer) == (is_answer, True)


@pytest.mark.parametrize("xml", ["", "<View", '<!DOCTYPE v [<!ENTITY e "q">]><Rating name="&e;" toName="t"/>'])
def test_a_config_that_cannot_be_read_declares_nothing(xml):
    assert read_config(xml, AT) == {}
