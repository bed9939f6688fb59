"""What the admin is told of a Langfuse project: how to get two opinions, and how each score name is read."""

from collections.abc import Iterator, Sequence

from kappawatch.connectors.langfuse.reading import ScoreKind, ScoreReader, ScoreReading
from kappawatch.connectors.langfuse.scores import API, HUMAN, RATED_TYPES
from kappawatch.domain.quoting import quoted

_TWO_OPINIONS = (
    "Langfuse keeps one human score for each item and score name, so a second person overwrites the first. For two "
    "opinions, give each person or seat a score config of their own, such as helpful-1 and helpful-2, and map both to "
    "one question with the option questions. Langfuse shows people each other's scores and the judges', and "
    "kappawatch cannot tell who has looked, so ask them not to."
)
_OVERWRITES = (
    "Saving another person's score, even just a comment on it, makes you its author in Langfuse. The first person's "
    "label then stays, with yours as a correction, if kappawatch had fetched it. Otherwise it passes for yours."
)
_RATERS = "Langfuse gives only the ids of its users. Give the raters their names on the Settings page."
_VALUES = {"NUMERIC": "numbers", "BOOLEAN": "true or false", "CATEGORICAL": "categories"}


def of_project(reader: ScoreReader, found: Sequence[ScoreKind]) -> list[str]:
    """Return the notes on a project in which scores of these kinds have been found."""
    used = {kind.config_id for kind in found}
    unused = [config for config in reader.configs if config.id not in used and not config.is_archived]
    kinds = [*found, *(ScoreKind(HUMAN, config.name, config.data_type, config.id, None) for config in unused)]
    readings = {kind: reading for kind in kinds if (reading := reader.reading(kind))}
    on_traces = {each.question for kind, each in readings.items() if not each.model and kind.subject == "trace"}
    described = {_describe(reader, kind, reading, on_traces) for kind, reading in readings.items()}
    left_out = [kind for kind in kinds if kind not in readings]
    on_names = [*sorted(described), *_on_left_out(left_out), *_on_unknown_names(reader, kinds)]
    return [_TWO_OPINIONS, _OVERWRITES, *on_names, _RATERS]


def _describe(reader: ScoreReader, kind: ScoreKind, reading: ScoreReading, on_traces: set[str]) -> str:
    values = _VALUES[kind.data_type]
    if reading.cutoffs:
        bounds = ", ".join(f"{bound:g}" for bound in reading.cutoffs.bounds)
        values += f", cut at {bounds} into {', '.join(map(quoted, reading.cutoffs.categories))}"
    who = f"the model {quoted(reading.model)}" if reading.model else "people"
    sentences = [f"{quoted(reading.name)} ({values}): answers of {who} to the question {quoted(reading.question)}."]
    if reading.kept_from:
        sentences.append(
            f"People answer {quoted(reading.kept_from)} on what may be another scale. To compare the two, set the "
            "option cutoffs, or for numbers on the same scale name this score in the option questions."
        )
    elif not reader.configs_of(reading.question) and reading.model:
        sentences.append("No score config asks people that. To compare it with them, set the option questions.")
    if kind.subject == "observation" and reading.on_trace:
        sentences.append("A score on an observation counts for its trace.")
    elif kind.subject == "observation" and (reading.kept_from or reading.question) in on_traces:
        sentences.append("It scores observations, and people score traces. To compare them, set join_on_trace.")
    return " ".join(sentences)


def _on_left_out(kinds: Sequence[ScoreKind]) -> Iterator[str]:
    if prose := {kind.name for kind in kinds if kind.data_type not in RATED_TYPES}:
        yield f"Left out, since they are neither categories nor numbers: {_listed(prose)}."
    if by_api := {kind.name for kind in kinds if kind.source == API and kind.data_type in RATED_TYPES}:
        yield f"Sent by API, and left out unless the option api_scores names them: {_listed(by_api)}."


def _on_unknown_names(reader: ScoreReader, kinds: Sequence[ScoreKind]) -> Iterator[str]:
    options = reader.options
    named = {*options.questions, *options.cutoffs, *options.join_on_trace, *options.api_scores}
    if unknown := named.difference(*(reader.names_of(kind) for kind in kinds)):
        yield f"Named in the options, but not found so far: {_listed(unknown)}. Check the spelling."


def _listed(names: set[str]) -> str:
    return ", ".join(map(quoted, sorted(names)))
