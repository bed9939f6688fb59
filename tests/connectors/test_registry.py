"""Only its connector knows a tool."""

import re
from pathlib import Path

import pytest

import kappawatch
from kappawatch.connectors.registry import CONNECTORS

PACKAGE = Path(kappawatch.__file__).parent
NAMES = {name for connector in CONNECTORS.values() for name in (connector.tool, connector.title)}
# Also as one word, with an underscore, or broken over two lines.
ANY_TOOL = re.compile("|".join(re.sub(r"[ -]", r"[\\W_]*", name) for name in NAMES), re.IGNORECASE)


@pytest.mark.parametrize("text", ["Label Studio's", "from_label_studio", "LabelStudio", "Label\n    # Studio", "MTurk"])
def test_a_tools_name_is_found_however_it_is_written(text):
    assert ANY_TOOL.search(text)


@pytest.mark.parametrize("layer", ["intake", "store", "domain"])
def test_the_layer_names_no_tool(layer):
    sources = {path.relative_to(PACKAGE): path.read_text(encoding="utf-8") for path in (PACKAGE / layer).rglob("*.py")}
    assert sources
    assert {path: found for path, text in sources.items() if (found := ANY_TOOL.findall(text))} == {}


def test_no_two_exports_share_a_layout():
    layouts = [export.layout for connector in CONNECTORS.values() for export in connector.exports]
    assert len(layouts) == len(set(layouts))
