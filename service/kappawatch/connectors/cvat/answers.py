"""Turns CVAT's labels into questions, and a job's tags and shapes into answers.

Attributes are not read: one that nobody set comes back as its default, so people who ignore it would seem to agree.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from kappawatch.connectors.cvat.replies import CvatLabel, CvatShape, CvatTag, CvatTrack, JobContent
from kappawatch.connectors.payloads import region_answer
from kappawatch.domain.annotations import ToolQuestion, configured, storable
from kappawatch.domain.declaration import ScaleName
from kappawatch.domain.regions import Region, kept_unscored
from kappawatch.files.regions.answers import box_between
from kappawatch.files.regions.images import turned_about_centre

OBJECTS, TAGS, TRACKS, OTHER_SHAPES = "objects", "tags", "tracks", "other shapes"
_SCALES: dict[str, ScaleName] = {OBJECTS: "boxes", TAGS: "multilabel"}
_LABEL_TYPES = {OBJECTS: ("rectangle", "polygon"), TAGS: ("tag",)}  # a label of the type "any" serves both
_UNSCORED = {
    TRACKS: "tracks are not scored",
    OTHER_SHAPES: "masks, ellipses, cuboids, lines, points and skeletons are not scored",
}
_OUTLINES = ("rectangle", "polygon", "mask", "ellipse", "cuboid")  # any of these may mark what another rater boxed
_PRELABEL_SOURCES = ("auto", "file")  # CVAT changes a shape's source when a person edits it
_PARTLY_UNSCORED = "marks an object with a track, mask, ellipse or cuboid, which cannot be compared with boxes"


class CvatLabels:
    """A project's labels. `renamed` gives the present name of each earlier one."""

    def __init__(self, labels: Sequence[CvatLabel], configured_at: datetime, renamed: Mapping[str, str]) -> None:
        self.by_id = {label.id: label for label in labels}
        self._configured_at = configured_at
        self._renamed = renamed
        types = {label.type for label in labels}
        self.certain_questions = {name for name, own in _LABEL_TYPES.items() if types.intersection(own)}

    def questions(self, names: Collection[str]) -> dict[str, ToolQuestion]:
        """Return what CVAT says of these questions."""
        return {name: self._question(name) for name in (*_SCALES, *_UNSCORED) if name in names}

    def serves(self, label_id: int, question: str) -> bool:
        return self.by_id[label_id].type in ("any", *_LABEL_TYPES[question])

    def asked_in(self, content: JobContent) -> set[str]:
        """Return the questions that a job's annotator has shown to have been asked, or that a label's type asks."""
        asked = self.certain_questions | used_in(content)
        if not content.marks and any(self.serves(label_id, OBJECTS) for label_id in self.by_id):
            asked.add(OBJECTS)
        return asked

    def _question(self, name: str) -> ToolQuestion:
        if name in _UNSCORED:
            return ToolQuestion(unsupported=_UNSCORED[name], configured_at=self._configured_at)
        categories = [label.name for label in self.by_id.values() if self.serves(label.id, name)]
        return replace(configured(_SCALES[name], categories, self._configured_at), renamed=self._renamed)


def used_in(content: JobContent) -> set[str]:
    """Return the scored questions for which a job holds a tag or shape."""
    used = {TAGS} if content.tags else set()
    if any(shape.type in _LABEL_TYPES[OBJECTS] for shape in content.shapes):
        used.add(OBJECTS)
    return used


def is_merged(content: JobContent) -> bool:
    """Return whether a job holds the merge of consensus replicas, which may since have been deleted."""
    return any(mark.source == "consensus" for mark in content.marks)


class JobAnswers:
    """Reads the answers on each frame of one finished job. Its labels must all be known."""

    def __init__(self, content: JobContent, labels: CvatLabels, last_frame: int, *, count_prelabels: bool) -> None:
        self._labels = labels
        self._count_prelabels = count_prelabels
        self.prelabelled: set[int] = set()  # the frames on which an answer was left out for that
        self._tags: defaultdict[int, list[CvatTag]] = defaultdict(list)
        self._boxes: defaultdict[int, list[CvatShape]] = defaultdict(list)
        self._unscored: defaultdict[int, dict[str, list[str]]] = defaultdict(dict)
        self._incomparable: set[int] = set()  # the frames whose boxes are only some of the objects that were found
        for tag in content.tags:
            self._tags[tag.frame].append(tag)
        for shape in content.shapes:
            if not shape.outside:
                self._add_shape(shape)
        for track in content.tracks:
            self._note_unscored(track.frame, TRACKS, self._name(track))
            if labels.serves(track.label_id, OBJECTS):
                self._incomparable.update(_outlined_frames(track, last_frame))

    def on(self, frame: int, may_be_empty: Collection[str]) -> dict[str, Any]:
        """Return the answers on a frame, by question. Only for the named questions is having no mark an answer."""
        answers: dict[str, Any] = {name: sorted(kept) for name, kept in self._unscored[frame].items()}
        if self._is_answer(self._tags[frame], frame, may_be_empty=TAGS in may_be_empty):
            answers[TAGS] = sorted({self._name(tag) for tag in self._tags[frame]})
        if self._is_answer(self._boxes[frame], frame, may_be_empty=OBJECTS in may_be_empty):
            regions = [self._region(shape) for shape in self._boxes[frame]]
            if frame in self._incomparable:
                answers[OBJECTS] = kept_unscored(storable(regions), _PARTLY_UNSCORED)
            else:
                answers[OBJECTS] = region_answer(regions, keep_text=False)
        return answers

    def _is_answer(self, marks: Sequence[CvatTag], frame: int, *, may_be_empty: bool) -> bool:
        if not marks:
            return may_be_empty
        if self._count_prelabels or any(mark.source not in _PRELABEL_SOURCES for mark in marks):
            return True
        self.prelabelled.add(frame)
        return False

    def _add_shape(self, shape: CvatShape) -> None:
        if shape.type in _LABEL_TYPES[OBJECTS]:
            self._boxes[shape.frame].append(shape)
            return
        self._note_unscored(shape.frame, OTHER_SHAPES, f"{self._name(shape)} ({shape.type})")
        if shape.type in _OUTLINES and self._labels.serves(shape.label_id, OBJECTS):
            self._incomparable.add(shape.frame)

    def _note_unscored(self, frame: int, question: str, description: str) -> None:
        self._unscored[frame].setdefault(question, []).append(description)

    def _name(self, mark: CvatTag) -> str:
        return self._labels.by_id[mark.label_id].name

    def _region(self, shape: CvatShape) -> Region:
        points = shape.points
        if shape.type == "rectangle" and len(points) == 4:
            return turned_about_centre(box_between(self._name(shape), *points), shape.rotation)
        return {"label": self._name(shape), "points": [points[start : start + 2] for start in range(0, len(points), 2)]}


def _outlined_frames(track: CvatTrack, last_frame: int) -> Iterator[int]:
    """Yield the frames on which a track outlines its object. A key frame holds until the next, or the job's end."""
    keys = sorted(track.shapes, key=lambda key: key.frame)
    ends = [*(key.frame for key in keys[1:]), last_frame + 1]
    for key, end in zip(keys, ends, strict=False):
        if key.type in _OUTLINES and not key.outside:
            yield from range(key.frame, min(end, last_frame + 1))
