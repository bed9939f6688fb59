"""Turns an annotation's `result` into answers, and infers from them what kind of question each is."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from kappawatch.connectors.label_studio import regions
from kappawatch.domain.annotations import ToolQuestion, storable, storable_name
from kappawatch.domain.declaration import REGION_SCALES

PATH_SEPARATOR = ">"
OTHER_REGIONS = "masks, keypoints, video tracks and other regions that are no spans or boxes are not scored"
RELATIONS = "relations are not scored"
WITHOUT_LABEL = "shapes are scored with their labels, and one that has none is not scored"
PER_REGION = "answers per region are not scored"
FREE_TEXT = "free text is not scored"
OTHER = "this kind of control is not scored"

_CHOICE = ToolQuestion()
_SEVERAL = ToolQuestion("multilabel")
_UNLABELED_SHAPES = ToolQuestion(unsupported=WITHOUT_LABEL)
_NUMERIC = {"rating": ToolQuestion("ordinal"), "number": ToolQuestion("interval")}
_SCORED = ("choices", "taxonomy", *_NUMERIC)


class AnswerReader:
    """Reads answers, and gathers in `questions` what they show of their controls."""

    def __init__(self, *, keep_text: bool = False) -> None:
        self._keep_text = keep_text
        self._labeled_elsewhere: set[str] = set()  # controls that only draw shapes, to which another gives labels
        self.questions: dict[str, ToolQuestion] = {}
        self.choice_controls: set[str] = set()  # those whose tag is Choices

    @property
    def region_controls(self) -> list[str]:
        return [name for name, question in self.questions.items() if question.scale in REGION_SCALES]

    def of_result(self, result: object) -> dict[str, Any]:
        """Return the answers in an annotation's `result`, by control."""
        values = defaultdict(list)
        for part in result if isinstance(result, list) else ():
            if isinstance(part, dict):
                # A relation between two regions belongs to no control and has no `value`.
                name = storable_name(str(part.get("from_name") or part.get("type") or "")).strip() or "result"
                value = part.get("value", part)
                if "item_index" in part and isinstance(value, dict):
                    value = {**value, "item_index": part["item_index"]}
                if regions.scale_of_values([value]) == "boxes":
                    value = value | {key: part[key] for key in regions.IMAGE_SIZE if key in part}
                values[name].append(value)
        return self.of_controls(values)

    def of_controls(self, values: Mapping[str, list[Any]]) -> dict[str, Any]:
        """Return the answers that one annotation's values give, by control. Those left blank are left out."""
        answers = {name: self._of_control(name, own) for name, own in self._without_labeled_shapes(values).items()}
        return {name: answer for name, answer in answers.items() if answer is not None}

    def _without_labeled_shapes(self, values: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
        """Return the values without the bare shapes that a separate `Labels` control repeats with their label."""
        with_labels = (each for own in values.values() for each in own if isinstance(each, dict) and "labels" in each)
        labeled = set(map(regions.outline_of, with_labels))
        kept = {}
        for name, own in values.items():
            rest = [each for each in own if not (regions.is_bare_shape(each) and regions.outline_of(each) in labeled)]
            if len(rest) < len(own):
                self._labeled_elsewhere.add(name)
                if name in self.questions:
                    self.questions[name] = _UNLABELED_SHAPES
            if rest:
                kept[name] = rest
        return kept

    def _of_control(self, name: str, values: list[Any]) -> Any:
        """Return the answer that these values give to a control, or None if it was left blank."""
        if scale := regions.scale_of_values(values):
            self.questions[name] = _UNLABELED_SHAPES if name in self._labeled_elsewhere else ToolQuestion(scale)
            return regions.read_regions(storable(values), keep_text=self._keep_text)
        answer, question = _read(storable(values))
        if answer is not None:
            self.questions[name] = max(self.questions.get(name, question), question, key=_generality)
            if not question.unsupported and "choices" in values[0]:
                self.choice_controls.add(name)
        return answer


def _read(values: list[Any]) -> tuple[Any, ToolQuestion]:
    if all(value == values[0] for value in values) and isinstance(values[0], dict) and len(values[0]) == 1:
        ((kind, value),) = values[0].items()
        if value in (None, []) or (kind == "rating" and value == 0):  # clearing the stars leaves a 0
            return None, _CHOICE
        if kind in _NUMERIC:
            return value, _NUMERIC[kind]
        if kind in ("choices", "taxonomy") and isinstance(value, list):
            chosen = sorted({_path(member) for member in value})
            return chosen, _SEVERAL if kind == "taxonomy" or len(chosen) > 1 else _CHOICE
        if kind == "text":
            return value, ToolQuestion(unsupported=FREE_TEXT)
    return values, ToolQuestion(unsupported=_why_unscored([value for value in values if isinstance(value, dict)]))


def _path(choice: object) -> str:
    return PATH_SEPARATOR.join(map(str, choice)) if isinstance(choice, list) else str(choice)


def _why_unscored(values: Iterable[Mapping[str, Any]]) -> str:
    keys = {key for value in values for key in value}
    if keys.intersection(_SCORED):
        return PER_REGION
    if "from_id" in keys:
        return RELATIONS
    is_region = keys & {"start", "x", "points", "rle", "sequence"} or any(key.endswith("labels") for key in keys)
    return OTHER_REGIONS if is_region else OTHER


def _generality(question: ToolQuestion) -> int:
    """Rank the inferences. One answer with two choices makes a control multi-label; an odd one does not unscore it."""
    if question.unsupported:
        return 0
    return 1 if question == _CHOICE else 2
