"""What each scale is called, wherever a page or a sentence names it."""

from typing import NamedTuple

from kappawatch.domain.declaration import ScaleName


class ScaleWords(NamedTuple):
    name: str
    meaning: str  # for someone who chooses a scale
    distance: str  # alpha's, as a paper names it
    part_credit: str | None = None  # how differing answers can still partly agree, if they can without weights
    strictly: str | None = None  # where the strict F1 of regions is taken


SCALE_WORDS: dict[ScaleName, ScaleWords] = {
    "nominal": ScaleWords("nominal", "codes without an order", "nominal metric"),
    "ordinal": ScaleWords("ordinal", "ranks, such as 1 to 5 stars", "ordinal metric"),
    "interval": ScaleWords("interval", "numbers with equal steps", "interval metric"),
    "ratio": ScaleWords("ratio", "amounts from a true zero", "ratio metric"),
    "multilabel": ScaleWords("multi-label", "several at once", "MASI distance", "Overlap earns part credit"),
    "spans": ScaleWords(
        "spans", "stretches of text, audio or video", "unmatched spans", strictly="at exact boundaries"
    ),
    "boxes": ScaleWords("boxes", "boxes or polygons in an image", "unmatched boxes", strictly="at IoU 0.75"),
}


def menu() -> list[tuple[str, str]]:
    """Return each scale with its line in a menu."""
    return [(scale, f"{words.name.capitalize()}: {words.meaning}") for scale, words in SCALE_WORDS.items()]
