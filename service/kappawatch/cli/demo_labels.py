"""The simulated labels of the demo's two projects, the same at every run."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from kappawatch import simulation

ItemsOfLabels = Iterator[list[dict[str, Any]]]  # the labels of one item after another

PAST_REVIEWS, LIVE_REVIEWS = 1_500, 18_000
PAST_NOTES = 240
TIRING_RATER = "rater-5"

_RATERS = tuple(f"rater-{number}" for number in range(1, 9))
_TIRES_AT_REVIEW = PAST_REVIEWS - 50
_CATEGORIES = ("positive", "negative", "neutral", "sarcastic")
_SHARES = (0.45, 0.32, 0.20, 0.03)
_PHRASES = (
    ("Works exactly as promised.", "Better than I had hoped.", "I would buy it again."),
    ("It broke within a week.", "Not worth the money.", "I sent it back."),
    ("It arrived on Tuesday.", "It is the same size as the old one.", "I have not used it much yet."),
    ("Wonderful, it lasted a whole day.", "Just what I needed: another doorstop.", "Great, if you enjoy waiting."),
)
_DEPARTMENTS = ("garden", "kitchen", "toys")

_NOTE_RATERS = _RATERS[:4]
_NOTES = (
    "My {product} reached {place} {date}, and the box was open.",
    "The driver came {date} and left the {product} somewhere in {place}.",
    "Hello, could you send another {product}? Mine got as far as {place} {date}.",
    "I was told that the parcel arrived in {place} {date}, but there is no {product} in it.",
    "Thank you for sorting this out so quickly. The {product} turned up {date}.",
    "Nobody in {place} knows anything about my order.",
)
_MENTIONS = {
    "product": ("steel kettle", "garden hose", "wooden train set", "coffee grinder", "folding chair"),
    "place": ("central Lisbon", "our Osaka office", "north Nairobi", "the Leeds depot"),
    "date": ("last Friday", "on 3 March", "two weeks late", "this morning"),
}
_SLIP_CHANCE = {"email": 0.03, "chat": 0.07}  # for each span, by the note's channel


def reviews() -> ItemsOfLabels:
    """Yield the labels of product reviews. One rater tires, and everyone takes half of the sarcasm at its word."""
    rng = np.random.default_rng(1960)
    truth = rng.choice(len(_SHARES), size=PAST_REVIEWS + LIVE_REVIEWS, p=_SHARES)
    item, rater = simulation.assign(rng, len(truth), len(_RATERS), per_item=3)
    is_tired = (rater == _RATERS.index(TIRING_RATER)) & (item >= _TIRES_AT_REVIEW)
    category = simulation.answer(rng, truth[item], np.where(is_tired, 0.1, 0.82), _SHARES)
    is_missed = (category == _CATEGORIES.index("sarcastic")) & (rng.random(len(item)) < 0.5)
    category[is_missed] = _CATEGORIES.index("positive")
    for number, (raters, categories) in enumerate(zip(rater.reshape(-1, 3), category.reshape(-1, 3), strict=True)):
        about = {
            "item": f"review-{number + 1}",
            "item_text": str(rng.choice(_PHRASES[truth[number]])),
            "item_attributes": {"department": _DEPARTMENTS[number % len(_DEPARTMENTS)]},
        }
        yield [{**about, "rater": _RATERS[r], "value": _CATEGORIES[c]} for r, c in zip(raters, categories, strict=True)]


def delivery_notes() -> ItemsOfLabels:
    """Yield the spans that a sound team marks in customers' notes. Chats are a little harder than emails."""
    rng = np.random.default_rng(2004)
    for number in range(PAST_NOTES):
        note = str(rng.choice(_NOTES))
        mentions = {label: str(rng.choice(phrases)) for label, phrases in _MENTIONS.items() if f"{{{label}}}" in note}
        text = note.format(**mentions)
        channel = str(rng.choice(list(_SLIP_CHANCE)))
        about = {"item": f"note-{number + 1}", "item_text": text, "item_attributes": {"channel": channel}}
        yield [
            {**about, "rater": str(rater), "value": _marked_spans(rng, text, mentions, _SLIP_CHANCE[channel])}
            for rater in rng.choice(_NOTE_RATERS, size=3, replace=False)
        ]


def _marked_spans(
    rng: np.random.Generator, text: str, mentions: dict[str, str], slip_chance: float
) -> list[dict[str, Any]]:
    """Return one rater's spans. A slip is to miss a mention, or to mark only its last word."""
    spans = []
    for label, phrase in mentions.items():
        if rng.random() < slip_chance:
            continue
        marked = phrase.split()[-1] if rng.random() < slip_chance else phrase
        end = text.index(phrase) + len(phrase)
        spans.append({"label": label, "start": end - len(marked), "end": end})
    return spans
