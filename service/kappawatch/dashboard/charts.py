"""Line charts, drawn by pygal as bare SVG that the stylesheet colours."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import pygal
from markupsafe import Markup
from pygal.style import Style

from kappawatch.dashboard.trends import Trend, TrendPoint
from kappawatch.domain.quoting import shortened
from kappawatch.scoring.messages import wording
from kappawatch.store.projects.markers import Marker

_STYLE = Style(label_font_size=12, major_label_font_size=12)
_NOTE_LENGTH = 22
_NOTES_WRITTEN = 6  # earlier markers get a line only
_STEPS = 5  # between 0 and 1 on the axis of a score
_NOTE_ROWS = 3  # neighbouring notes stand at different heights


@dataclass(frozen=True)
class Size:
    """Text shrinks with its drawing, so a narrow place gets a drawing of its own."""

    name: str
    width: int
    height: int
    ticks: int


_SIZES = (Size("wide", 1040, 250, 7), Size("medium", 640, 240, 5), Size("narrow", 330, 210, 3))


def trend(found: Trend, threshold: float, markers: Sequence[Marker]) -> Markup:
    """Return the chart of a score over time. The points are evenly spaced, since labeling comes in bursts."""
    points = found.points
    last = len(points) - 1
    floor = _floor(points)
    days = (points[-1].at - points[0].at) / timedelta(days=1)
    steps = [step / _STEPS for step in range(round(floor * _STEPS), _STEPS + 1)]
    upper = [(n, min(point.high, 1)) for n, point in enumerate(points)]
    lower = [(n, max(point.low, floor)) for n, point in enumerate(points)]
    f1 = [(n, point.f1) for n, point in enumerate(points) if point.f1 is not None]

    def draw(size: Size) -> Any:
        chart = _chart(size, (0, last), (floor, 1), margin_right=30)
        points_a_tick = math.ceil(last / (size.ticks - 1))
        ticks = range(0, last + 1, points_a_tick)
        chart.x_labels = [{"value": n, "label": _time_label(points[n].at, days)} for n in ticks]
        chart.y_labels = [{"value": step, "label": f"{step:.1f}".replace("-", "−")} for step in steps]
        chart.add("band", upper + lower[::-1], show_dots=False)
        chart.add("threshold", [(0, threshold), (last, threshold)], show_dots=False)
        if f1:
            chart.add("f1", f1, show_dots=False)
        chart.add("score", [_dot(n, max(point.value, floor), point.describe()) for n, point in enumerate(points)])
        _add_markers(chart, found, markers, floor)
        return chart

    return _in_every_size(draw)


def _floor(points: Sequence[TrendPoint]) -> float:
    """Return where the score's axis starts: at 0, or at the step below the lowest interval, down to -1."""
    lowest = min(0, *(point.low for point in points))
    return max(math.floor(lowest * _STEPS) / _STEPS, -1)


def _add_markers(chart: Any, found: Trend, markers: Sequence[Marker], floor: float) -> None:
    """Add an upright line for each marker since the trend's start, with the notes of the latest."""
    times = [point.at.timestamp() for point in found.points]
    middle = (len(times) - 1) / 2
    shown = [marker for marker in markers if marker.at >= found.start]
    for rank, marker in enumerate(reversed(shown)):
        x = _position(marker.at.timestamp(), times)
        has_note = rank < _NOTES_WRITTEN
        anchor: object = (x, floor)
        if has_note:
            share_of_height = 0.14 + 0.1 * (rank % _NOTE_ROWS)
            anchor = {"value": (x, floor + (1 - floor) * share_of_height), "label": _note(marker.note)}
        css_class = "marker-late" if x > middle else "marker"
        chart.add(css_class, [(x, floor), anchor, (x, 1)], show_dots=has_note)


def sparkline(found: Trend, threshold: float) -> Markup:
    """Return a small chart of a score and its threshold, without axes."""
    values = [point.value for point in found.points]
    last = len(values) - 1
    lowest = min(*values, threshold) - 0.1
    highest = max(*values, threshold) + 0.1
    chart = _chart(Size("spark", 132, 36, 0), (0, last), (lowest, highest), show_x_labels=False, show_y_labels=False)
    chart.add("threshold", [(0, threshold), (last, threshold)], show_dots=False)
    chart.add("score", list(enumerate(values)), show_dots=False)
    return _svg(chart, "spark")


def items_needed(curve: Sequence[tuple[float, int]], chosen: tuple[float, int]) -> Markup:
    """Return the chart of the items needed against the kappa to detect."""
    kappas = (curve[0][0], curve[-1][0])
    most = max(n for _, n in curve)
    step = _round_step(most)
    top = math.ceil(most / step) * step

    def draw(size: Size) -> Any:
        chart = _chart(size, kappas, (0, top), margin_right=12)
        points_a_tick = math.ceil(len(curve) / (size.ticks + 2))
        chart.x_labels = [{"value": kappa, "label": wording.limit(kappa)} for kappa, _ in curve[::points_a_tick]]
        chart.y_labels = [{"value": n, "label": f"{n:,}"} for n in range(0, top + 1, step)]
        chart.add("score", [_dot(kappa, n, f"{n:,} items at kappa {kappa:g}") for kappa, n in curve])
        chart.add("chosen", [chosen], dots_size=6)
        return chart

    return _in_every_size(draw)


def _round_step(most: int) -> int:
    """Return the least of 1, 2, 5, 10, 20 and so on that reaches `most` in five steps."""
    unit: int = 10 ** math.floor(math.log10(max(most / 5, 1)))
    return next(unit * factor for factor in (1, 2, 5, 10) if unit * factor * 5 >= most)


def _chart(size: Size, across: tuple[float, float], up: tuple[float, float], **options: Any) -> Any:
    """Return an empty chart with these ranges on its axes."""
    return pygal.XY(
        width=size.width,
        height=size.height,
        xrange=across,
        range=up,
        style=_STYLE,
        css=[],
        js=[],
        margin=2,
        dots_size=3,
        show_legend=False,
        print_labels=True,
        truncate_label=-1,
        disable_xml_declaration=True,
        **options,
    )


def _position(time: float, times: Sequence[float]) -> float:
    """Return where a time lies on an axis that has the sorted `times` at 0, 1, 2 and so on. It stays on the axis."""
    after = bisect_right(times, time)
    if after == 0:
        return 0
    if after == len(times):
        return len(times) - 1
    before = after - 1
    return before + (time - times[before]) / (times[after] - times[before])


def _time_label(time: datetime, days: float) -> str:
    """Return a tick's label, as exact as an axis of so many days needs."""
    if days > 400:
        return f"{time:%b %Y}"
    if days > 10:
        return f"{time.day} {time:%b}"
    if days > 0.01:
        return f"{time.day} {time:%b %H:%M}"
    return f"{time:%H:%M:%S}"


def _dot(x: float, y: float, tip: str) -> dict[str, Any]:
    """Return a point with a tooltip."""
    return {"value": (x, y), "formatter": lambda _: tip}


def _note(note: str) -> str:
    """Return a marker's note, short enough to stand in a chart."""
    text = "".join(character if character.isprintable() else " " for character in note)  # XML has no control codes
    return shortened(text, _NOTE_LENGTH)


def _in_every_size(draw: Callable[[Size], Any]) -> Markup:
    """Return a drawing for each size, of which the stylesheet shows one."""
    return Markup().join(_svg(draw(size), size.name) for size in _SIZES)


def _svg(chart: Any, size: str) -> Markup:
    """Return the chart without pygal's inline style, script and tooltip, which the content security policy forbids."""
    names = [options["title"] for _, options in chart.raw_series]

    def strip(root: Any) -> Any:
        for parent in list(root.iter()):
            for child in list(parent):
                classes = (child.get("class") or "").split()
                if _is_tooltip(child, classes):
                    child.tag = "title"  # the browser's own tooltip
                elif not _is_drawing(child, classes):
                    parent.remove(child)
                elif "series" in classes:
                    number = int(classes[1].removeprefix("serie-"))
                    child.set("class", names[number])
        root.attrib.pop("id")
        root.attrib.update({"class": f"plot-{size}", "aria-hidden": "true"})
        return root

    return Markup(chart.add_xml_filter(strip).render())


def _is_tooltip(element: Any, classes: list[str]) -> bool:
    """Return whether the element holds a tip from `_dot`. Without one, pygal writes "x: y" there."""
    return element.tag == "desc" and classes == ["value"] and ": " not in element.text


def _is_drawing(element: Any, classes: list[str]) -> bool:
    return element.tag in ("g", "path", "text", "circle") and "tooltip-overlay" not in classes
