"""Reads questions from a labeling config. Only the XML tells which controls take several choices or are per region."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree
from pydantic import BaseModel

from kappawatch.connectors.label_studio.results import FREE_TEXT, OTHER, OTHER_REGIONS, PATH_SEPARATOR, PER_REGION
from kappawatch.connectors.payloads import ToolTime
from kappawatch.domain.annotations import Changes, ToolQuestion, configured, storable_name
from kappawatch.domain.fields import Name
from kappawatch.domain.regions import RegionScale

NOT_IN_CONFIG = "the control is not in the labeling config"
_SHAPES = ("rectangle", "polygon")
_OTHER_SHAPES = ("ellipse", "keypoint", "brush", "videorectangle")
_WITH_SPANS = {"text", "hypertext", "audio", "audioplus", "video"}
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
        name: replace(question, unsupported=question.unsupported or _why_unknown(question))
        for name, question in changes.questions.items()
        if name not in config
    }
    return replace(changes, questions={**config, **unknown}, origin=origin)


def _why_unknown(question: ToolQuestion) -> str:
    return f"{NOT_IN_CONFIG}, or its shapes were given no label" if question.scale == "boxes" else NOT_IN_CONFIG


@lru_cache(maxsize=32)  # every webhook repeats it
def read_config(xml: str, configured_at: datetime) -> Mapping[str, ToolQuestion]:
    """Return the questions of a labeling config by name, or none if it cannot be read."""
    try:
        elements = list(_elements(ElementTree.fromstring(xml)))
        tags: defaultdict[str, set[str]] = defaultdict(set)  # of each object and its controls, by the object's name
        for element, attributes, _ in elements:
            tags[attributes.get("toname") or attributes.get("name", "")].add(element.tag.lower())
        return {
            name: _question(element, attributes, tags[attributes["toname"]], configured_at, conditional=conditional)
            for element, attributes, conditional in elements
            # A name with {{idx}} is the template of a Repeater's controls.
            if "toname" in attributes
            and (name := storable_name(attributes.get("name", "")).strip())
            and "{{" not in name
            # The `Labels` control repeats such shapes, and is the question.
            and not (element.tag.lower() in _SHAPES and "labels" in tags[attributes["toname"]])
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


def _question(
    control: Element, attributes: Mapping[str, str], beside: set[str], at: datetime, *, conditional: bool
) -> ToolQuestion:
    """Return a control as a question. `beside` are the tags of its object and of that object's controls."""
    kind = control.tag.lower()
    if scale := _region_scale(kind, beside):
        labels = None if attributes.get("value") else _labels(control)  # each task may bring its own
        return replace(configured(scale, labels, at), blank_is_answer=not conditional)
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


def _region_scale(kind: str, beside: set[str]) -> RegionScale | None:
    if kind.removesuffix("labels") in _SHAPES or (kind == "labels" and beside.intersection(_SHAPES)):
        return "boxes"
    if kind in ("labels", "hypertextlabels") and beside & _WITH_SPANS and "videorectangle" not in beside:
        return "spans"
    return None


def _labels(control: Element) -> list[str]:
    labels = [_attributes(each) for each in control.iter() if each.tag.lower() == "label"]
    return [label.get("alias") or label.get("value") or "" for label in labels]


def _why_unscored(kind: str) -> str:
    if kind.endswith("labels") or kind in _OTHER_SHAPES:
        return OTHER_REGIONS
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
