"""The codebook: what the user declares about questions and raters, on top of what the project already has."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from kappawatch.domain.declaration import Declaration, Merges, MinIou, ScaleName, Weights
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.events import DEFAULT_QUESTION, EffectiveRole, Role
from kappawatch.domain.fields import Name, TeamName, plain_cause_of
from kappawatch.domain.values import CheckedScalar
from kappawatch.files import limits
from kappawatch.files.formats.opener import decode
from kappawatch.files.mapping import Blank
from kappawatch.files.options import ReadOptions
from kappawatch.files.project import KnownProject
from kappawatch.files.tables import InputFile, TableSource, name_key
from kappawatch.stats.caching import cached_property

_Model = TypeVar("_Model", bound=BaseModel)


class QuestionRules(BaseModel):
    """What the codebook says of one question."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    scale: ScaleName | None = None
    categories: list[CheckedScalar] | None = None
    weights: Weights | None = None
    min_iou: MinIou | None = None
    merge: Merges | None = None
    blank: Blank | None = None
    missing: list[CheckedScalar] = []


class Codebook(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    blank: CheckedScalar | None = None  # for every question that has none of its own
    questions: dict[Name, QuestionRules] = {}
    raters: dict[Name, Role] = {}
    teams: dict[TeamName, list[Name]] = {}  # the raters of each

    @field_validator("teams")
    @classmethod
    def _check_one_team_each(cls, teams: dict[str, list[str]]) -> dict[str, list[str]]:
        team_of: dict[str, str] = {}
        for team, members in teams.items():
            for name in members:
                if team_of.setdefault(name, team) != team:
                    raise InvalidInputError(f'"{name}" is in both "{team_of[name]}" and "{team}"')
        return teams

    @property
    def team_by_rater(self) -> dict[str, str]:
        return {name: team for team, members in self.teams.items() for name in members}

    @property
    def has_blanks(self) -> bool:
        return self.blank is not None or any(question.blank is not None for question in self.questions.values())


def read_codebook(file: InputFile) -> Codebook:
    return read_toml(file, Codebook)


def read_toml(file: InputFile, model: type[_Model]) -> _Model:
    """Return a codebook or mapping, or refuse it with the line or key that is wrong."""
    source = TableSource(file.name)
    limits.check_toml(file.name, len(file.content), model.__name__.lower())
    try:
        return model.model_validate(tomllib.loads(decode(file, "utf-8-sig")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise source.error(f"is not valid TOML: {error}.") from None
    except ValidationError as error:
        raise source.error(first_problem(error)) from None


def first_problem(error: ValidationError) -> str:
    """Return the first of a model's validation errors, as its place and cause."""
    problem = error.errors()[0]
    where = ".".join(str(part) for part in problem["loc"][:3])
    if problem["type"] in ("extra_forbidden", "missing"):
        where = ".".join(map(str, problem["loc"]))
    cause = "is not a known key" if problem["type"] == "extra_forbidden" else plain_cause_of(problem)
    return f"{where}: {cause}." if where else f"{cause}."


@dataclass
class Context:
    """What a guess rests on, beside the tables: the flags, the codebook and the project."""

    options: ReadOptions = field(default_factory=ReadOptions)
    codebook: Codebook = field(default_factory=Codebook)
    questions: Mapping[str, Declaration] = field(default_factory=dict)  # of the project that the labels are for
    raters: Collection[str] = ()
    stated_declarations: Mapping[str, Declaration] = field(default_factory=dict)  # by the user's own mapping
    n_tables: int = 1  # of the import; the guess sets it once the files are open
    n_coders_files: int = 1  # likewise, of those that are not named for gold or a model

    @property
    def project(self) -> KnownProject:
        return KnownProject(self.questions, self.raters)

    @property
    def default_question(self) -> str:
        """The name for labels that come without one."""
        if self.options.question:
            return self.options.question
        declared = list(self.codebook.questions)
        return declared[0] if len(declared) == 1 else DEFAULT_QUESTION

    @cached_property
    def question_keys(self) -> dict[str, str]:
        """The known questions, by the key of a column that would hold them."""
        return {name_key(name): name for name in (*self.stated_declarations, *self.codebook.questions, *self.questions)}

    @cached_property
    def rater_keys(self) -> set[str]:
        return {name_key(name) for name in (*self.stated_roles, *self.raters)}

    @property
    def stated_roles(self) -> dict[str, EffectiveRole]:
        """The roles that the user gave, by the name of a rater or of a file."""
        return {**self.codebook.raters, **self.options.roles}

    def rules(self, question: str) -> QuestionRules:
        """Return what the codebook says of a question, under any spelling of its name."""
        found = (rules for name, rules in self.codebook.questions.items() if name_key(name) == name_key(question))
        rules = self.codebook.questions.get(question) or next(found, QuestionRules())
        return rules if rules.blank is not None else rules.model_copy(update={"blank": self.codebook.blank})

    def declaration(self, question: str) -> Declaration:
        """Return a question's declaration: by the codebook, then the flags, the mapping and the project."""
        rules, options = self.rules(question), self.options
        before = self.questions.get(question, Declaration())
        stated = self.stated_declarations.get(question, Declaration())
        declared: dict[str, Any] = stated.model_dump(exclude_none=True)
        if rules.scale is None and options.scale:
            declared["scale"] = options.scale
        if rules.scale is None and options.categories:
            declared["categories"] = [name.strip() for name in options.categories.split(",")]
        declared |= rules.model_dump(include=set(Declaration.model_fields), exclude_none=True)
        try:
            after = before.with_changes(declared)
            if options.min_iou and rules.min_iou is None and after.may_have_regions:
                return after.with_changes({"min_iou": options.min_iou})
            return after
        except ValidationError as error:
            raise InvalidInputError(f'Question "{question}": {first_problem(error)}') from None
