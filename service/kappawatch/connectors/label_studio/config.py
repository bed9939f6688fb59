"""Reads questions from a labeling config. Only the XML tells which controls take several choices or are per region."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree
from pydantic import BaseModel

from kappawatch.connectors.label_studio.results import FREE_TEXT, OTHER, PATH_SEPARATOR, PER_REGION, REGIONS
from kappawatch.connectors.payloads import ToolTime
from kappawatch.domain.annotations import Changes, ToolQuestion, configured, storable_name
from kappawatch.domain.fields import Name

NOT_IN_CONFIG = "the control is not in the labeling config"
_SHAPES = ("rectangle", "polygon", "ellipse", "keypoint", "brush", "videorectangle")
_CONDITIONS = ("visiblewhen", "whenchoicevalue")  # the editor heeds the second even without the first


class RawProject(BaseModel):
    id: Name
    title: str | None = None
    label_config: str | None = None
    created_at: ToolTime
    updated_at: ToolTime | None = None

    @property
    def questions(self) -> Mapping[str, ToolQuestion]:
        return read_config(self.label_config or "", self.updated_at or self.created_at)


def with_config(changes: Changes, config: Mapping[str, ToolQuestion], origin: str) -> Changes:
    """Return the changes with the config's questions in place of the inferred ones, if the config could be read."""
    if not config:
        return changes
    unknown = {
        name: replace(question, unsupported=question.unsupported or NOT_IN_CONFIG)
        for name, question in changes.questions.items()
        if name not in config
    }
    return replace(changes, questions={**config, **unknown}, origin=origin)


@lru_cache(maxsize=32)  # every webhook repeats it
def read_config(xml: str, configured_at: datetime) -> Mapping[str, ToolQuestion]:
    """Return the questions of a labeling config by name, or none if it cannot be read."""
    try:
        return {
            name: _question(element, attributes, configured_at, conditional=conditional)
            for element, attributes, conditional in _elements(ElementTree.fromstring(xml))
            # A name with {{idx}} is the template of a Repeater's controls.
            if "toname" in attributes
            and (name := storable_name(attributes.get("name", "")).strip())
            and "{{" not in name
        }
    except (ParseError, ValueError, RecursionError):
        return {}


def _elements(element: Element, *, conditional: bool = False) -> Iterator[tuple[Element, dict[str, str], bool]]:
    """Yield an element and all within it, each with its attributes and whether it is shown only conditionally."""
    attributes = _attributes(element)
    conditional = conditional or element.tag.lower() == "repeater" or any(map(attributes.get, _CONDITIONS))
    yield element, attributes, conditional
    for child in element:
        yield from _elements(child, conditional=conditional)


def _attributes(element: Element) -> dict[str, str]:
    return {name.lower(): value for name, value in element.attrib.items()}  # as the editor reads them


def _question(control: Element, attributes: Mapping[str, str], at: datetime, *, conditional: bool) -> ToolQuestion:
    kind = control.tag.lower()
    switched_on = {name for name, value in attributes.items() if value.lower() == "true"}
    if kind not in ("choices", "taxonomy", "rating", "number"):
        return ToolQuestion(unsupported=_why_unscored(kind), configured_at=at)
    if switched_on & {"perregion", "peritem", "labeling"}:
        return ToolQuestion(unsupported=PER_REGION, configured_at=at)
    if kind == "number":
        return configured("interval", None, at)
    if kind == "rating":
        stars = attributes.get("maxrating", "5")
        is_count = stars.isdecimal() and len(stars) < 4
        return configured("ordinal", range(1, int(stars) + 1) if is_count else None, at)
    several = attributes.get("maxusages") != "1" if kind == "taxonomy" else attributes.get("choice") == "multiple"
    from_elsewhere = attributes.get("value") or attributes.get("apiurl")  # each task may bring its own choices
    paths = None if from_elsewhere else list(_paths(control, "", leaves_only="leafsonly" in switched_on))
    question = configured("multilabel" if several else "nominal", paths, at)
    # The editor submits no required control blank, so a blank in one means that it was not shown.
    optional = kind == "choices" and several and "required" not in switched_on
    return replace(question, blank_is_answer=optional and not conditional)


def _why_unscored(kind: str) -> str:
    if kind.endswith("labels") or kind in _SHAPES:
        return REGIONS
    return FREE_TEXT if kind == "textarea" else OTHER


def _paths(parent: Element, prefix: str, *, leaves_only: bool) -> Iterator[str]:
    for child in parent:
        if child.tag.lower() != "choice":
            yield from _paths(child, prefix, leaves_only=leaves_only)
            continue
        attributes = _attributes(child)
        path = prefix + (attributes.get("alias") or attributes.get("value") or "")
        below = list(_paths(child, path + PATH_SEPARATOR, leaves_only=leaves_only))
        yield from below if below and leaves_only else [path, *below]
