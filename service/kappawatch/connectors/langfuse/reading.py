"""Which rater, question and item a score stands for. Plain logic, with no calls."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple, TypeVar

from kappawatch.connectors.langfuse.configs import ScoreConfig
from kappawatch.connectors.langfuse.options import Cutoffs, LangfuseOptions
from kappawatch.connectors.langfuse.scores import API, HUMAN, JUDGE, RATED_TYPES, ListedScore
from kappawatch.domain.annotations import ToolQuestion, configured, model_rater, storable_name
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.feeds import FeedEntry, FeedRecord
from kappawatch.domain.quoting import quoted
from kappawatch.domain.values import as_number, folded

_Setting = TypeVar("_Setting")


class ScoreKind(NamedTuple):
    """What scores have in common if they are read in the same way."""

    source: str
    name: str
    data_type: str
    config_id: str | None
    subject: str | None  # its kind

    @classmethod
    def of(cls, score: ListedScore) -> "ScoreKind":
        subject = score.subject.kind if score.subject else None
        return cls(score.source, storable_name(score.name), score.data_type, score.config_id, subject)


class ScoreReading(NamedTuple):
    """How the scores of one kind are read."""

    name: str  # by which the options know them
    question: str
    model: str | None  # None for people's scores
    cutoffs: Cutoffs | None
    on_trace: bool
    kept_from: str | None  # the people's question that they would answer, if they were on its scale


class ScoreReader:
    def __init__(
        self, options: LangfuseOptions, configs: Sequence[ScoreConfig], names: Mapping[str, list[str]], url: str
    ) -> None:
        """`names` are those of each config, by its id. `url` is the address of the project's page."""
        self.options = options
        self.configs = [config for config in configs if config.data_type in RATED_TYPES]
        self._names = names
        self._url = url
        self._cutoffs = {name: Cutoffs.parse(text) for name, text in options.cutoffs.items()}
        self._asked: defaultdict[str, list[ScoreConfig]] = defaultdict(list)  # by question
        self._kept_apart: dict[str, str] = {}  # by a config's id: its own question, since it does not fit the named one
        for config in sorted(self.configs, key=attrgetter("created_at", "id")):
            question = self._question_named(names[config.id])
            if not all(config.is_comparable_to(other) for other in self.configs_of(question)):
                question = self._kept_apart[config.id] = storable_name(config.with_id(names[config.id][0]))
            self._asked[question].append(config)
        self._readings: dict[ScoreKind, ScoreReading | None] = {}

    def entry(self, record: FeedRecord) -> FeedEntry | None:
        """Return a score as an answer, or None if it is nobody's answer to anything."""
        score = ListedScore.model_validate(record)
        reading = self.reading(ScoreKind.of(score))
        has_value = isinstance(score.value, int | float | str) and score.value != ""
        if reading is None or not has_value or score.subject is None or not score.subject.id.strip():
            return None
        rater = reading.model or score.author_user_id  # an answer that a program has filled in has no author
        if not rater:
            return None
        value = score.value
        if reading.cutoffs and not isinstance(value, str):
            value = reading.cutoffs.category_of(value)
        subject = score.subject.trace if reading.on_trace else score.subject
        return FeedEntry(
            name=score.id,
            item=subject.item,
            question=reading.question,
            rater=storable_name(rater),
            role="model" if reading.model else "human",
            value=value,
            given_at=score.timestamp,
            record=record,
            part="" if subject == score.subject else score.subject.id,
            url=f"{self._url}/{subject.page}" if subject.page else None,
        )

    def reading(self, kind: ScoreKind) -> ScoreReading | None:
        """Return how scores of this kind are read, or None if they are left out."""
        if kind not in self._readings:
            self._readings[kind] = self._work_out(kind)
        return self._readings[kind]

    def _work_out(self, kind: ScoreKind) -> ScoreReading | None:
        is_wanted = kind.source in (HUMAN, JUDGE) or (kind.source == API and kind.name in self.options.api_scores)
        if not is_wanted or kind.data_type not in RATED_TYPES or not kind.name.strip():
            return None
        names = self.names_of(kind)
        question = self._kept_apart.get(kind.config_id or "") or self._question_named(names)
        on_trace = any(name in self.options.join_on_trace for name in names)
        if kind.source == HUMAN:
            model = cutoffs = None
        else:
            model = model_rater(kind.name if kind.source == JUDGE else f"{kind.name} (API)")
            cutoffs = None if kind.data_type == "CATEGORICAL" else _setting(self._cutoffs, names)
        if cutoffs or self._is_on_scale(kind, question):
            return ScoreReading(names[0], question, model, cutoffs, on_trace, kept_from=None)
        own_question = storable_name(f"{names[0]} ({kind.data_type.lower()})")
        return ScoreReading(names[0], own_question, model, None, on_trace, kept_from=question)

    def names_of(self, kind: ScoreKind) -> list[str]:
        """Return the names by which the options may know these scores: those of their config, if they have one."""
        names = self._names.get(kind.config_id or "", [])
        if kind.source == HUMAN or kind.name in names:
            return names or [kind.name]
        return [*names, kind.name]

    def configs_of(self, question: str) -> list[ScoreConfig]:
        """Return the configs by which people answer a question."""
        return self._asked.get(question, [])

    def question(self, entry: FeedEntry) -> ToolQuestion:
        """Return what the configs say of an entry's question or, if it has none, what its value suggests."""
        asked = self.configs_of(entry.question)
        if not asked:
            return ToolQuestion("nominal" if isinstance(entry.value, bool | str) else "interval")
        # The time of all configs, so that it does not go back when the options take one away from the question.
        changed_at = max(config.updated_at for config in self.configs)
        if asked[0].data_type == "NUMERIC":
            return ToolQuestion("interval", configured_at=changed_at)
        return configured("nominal", self._labels(entry.question), changed_at)

    def check(self) -> None:
        """Raise `InvalidInputError` if the options would have answers compared that cannot be."""
        for config in self.configs:
            question = self._question_named(self._names[config.id])
            if config.id in self._kept_apart and question in self.options.questions.values():
                other = next(each for each in self.configs_of(question) if not config.is_comparable_to(each))
                raise InvalidInputError(
                    f"The score configs {quoted(other.name)} and {quoted(config.name)} differ in their type or range, "
                    f"or have no category in common, so they cannot share the question {quoted(question)}."
                )
        for name, cutoffs in self._cutoffs.items():
            self._check_cutoffs(name, cutoffs, self._question_named([name]))

    def _check_cutoffs(self, name: str, cutoffs: Cutoffs, question: str) -> None:
        asked, labels = self.configs_of(question), self._labels(question)
        for category in cutoffs.categories if asked else []:
            if asked[0].data_type == "NUMERIC":
                fits, answers = as_number(category) is not None, "numbers"
            else:
                fits, answers = folded(category) in map(folded, labels), ", ".join(map(quoted, labels))
            if not fits:
                raise InvalidInputError(
                    f"The cut-offs of {quoted(name)} give {quoted(category)}, but people answer {quoted(question)} "
                    f"with {answers}."
                )

    def _is_on_scale(self, kind: ScoreKind, question: str) -> bool:
        """Return whether the scores' values mean what people's answers to the question mean."""
        asked = self.configs_of(question)
        if not asked or any(config.id == kind.config_id for config in asked):
            return True
        if kind.data_type != asked[0].data_type:
            return False
        # A shared name does not show that numbers share a range: 1 is the best from 0 to 1, and the worst from 1 to 5.
        return kind.data_type != "NUMERIC" or kind.name in self.options.questions

    def _labels(self, question: str) -> list[str]:
        return list(dict.fromkeys(label for config in self.configs_of(question) for label in config.labels))

    def _question_named(self, names: Sequence[str]) -> str:
        return _setting(self.options.questions, names) or names[0]


def _setting(by_name: Mapping[str, _Setting], names: Sequence[str]) -> _Setting | None:
    """Return the setting under the latest of the names that has one."""
    return next((by_name[name] for name in reversed(names) if name in by_name), None)
