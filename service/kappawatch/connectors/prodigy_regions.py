"""The spans and boxes that annotators mark in Prodigy's manual interfaces."""

from typing import Any

from kappawatch.domain.regions import RegionScale, span_in
from kappawatch.files.tables import cell_text

_Task = dict[str, Any]

_SCALES: dict[str, RegionScale] = {
    "ner_manual": "spans",
    "spans_manual": "spans",
    "pos_manual": "spans",
    "audio_manual": "spans",
    "image_manual": "boxes",
}
_BOX = ("x", "y", "width", "height")


def marked_scale(task: _Task) -> RegionScale | None:
    """Return what the annotator was asked to mark in a task, or None. Other interfaces only show their spans."""
    view = cell_text(task.get("view_id") if task.get("_view_id") == "review" else task.get("_view_id"))
    if view != "blocks" or task.get("label"):
        return _SCALES.get(view)
    # The export does not list a task's blocks, but only the manual ones need these fields.
    if "tokens" in task or "audio_spans" in task:
        return "spans"
    return "boxes" if "image" in task and "spans" in task else None


def marked_regions(task: _Task) -> list[Any]:
    """Return a task's regions in our own form, unchecked."""
    marked = task.get("audio_spans") or task.get("spans") or []
    text = None if task.get("audio_spans") else task.get("text")
    return [_region(each, text) for each in (marked if isinstance(marked, list) else [marked])]


def _region(span: object, text: object) -> object:
    if not isinstance(span, dict):
        return span
    if "start" in span:
        return span_in(text, span.get("label"), span["start"], span.get("end"))
    is_box = span.get("type", "rect") == "rect" and all(field in span for field in _BOX)
    return {field: span[field] for field in ("label", *(_BOX if is_box else ["points"])) if field in span}
