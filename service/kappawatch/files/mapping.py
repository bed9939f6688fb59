"""How files are read, as plain data that can be printed, edited and given back.

A field that may be None has None as its default, so that TOML, which has no null, can leave it out.
"""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, model_validator

from kappawatch.domain.declaration import Declaration
from kappawatch.domain.events import EffectiveRole, Role
from kappawatch.domain.values import CheckedScalar

ColumnRef = str | int  # a column's name, or its number counted from 1
Layout = Literal["long", "wide", "raters-as-rows", "per-coder", "column-pairs", "nested", "counts", "confusion"]
DateOrder = Literal["day-first", "month-first"]
# The path of a list or object, or those of several that are matched member by member.
Unfolding = str | Annotated[list[str], Field(min_length=1)]
RepeatedRows = Literal["edits", "tags"]
Blank = CheckedScalar | tuple[()]  # what an empty cell stands for; [] is "none of the categories"

DEFAULT_SEPARATOR = "|"
LINE_BREAK = "\n"  # as a separator, of any kind
DEFAULT_ENCODING = "utf-8-sig"
TABLE_LAYOUTS = get_args(Layout)


class _PlainData(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def updated(self, **fields: Any) -> Self:
        """Return a copy with these fields changed."""
        return self.model_copy(update=fields)


class TableName(_PlainData):
    """A file, or one sheet of it."""

    file: str  # its folder may be left out, and * stands for any text
    sheet: str | None = None
    occurrence: PositiveInt = 1  # tells apart uploads of one name

    @property
    def key(self) -> tuple[str, str | None, int]:
        return self.file, self.sheet, self.occurrence


class RowFilter(_PlainData):
    """The rows that have one of these values in a column, in any letter case."""

    column: ColumnRef
    values: list[str]


class Transposition(_PlainData):
    """Turns a table with a row per rater into one with the item ids in column 1, and then a column per rater."""

    items: list[ColumnRef]
    rater: ColumnRef | None = None  # without it, a rater is named for their line
    # The columns with one heading are that question's items, in order. Column 2 then names the questions.
    headings_are_questions: bool = False


class LabelColumn(_PlainData):
    """A column that holds labels."""

    column: ColumnRef
    rater: str | None = None  # the table's rater if None, or failing that the column's name
    question: str | None = None  # follows the cell of the table's question column, if it has one
    # By question, whether a rater's several rows for an item are edits (the default) or the tags of one answer.
    repeated_rows: dict[str, RepeatedRows] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_bare_name(cls, given: object) -> object:
        return {"column": given} if isinstance(given, str | int) else given


class TableMapping(TableName):
    """How one file or sheet is read."""

    # The name of a tool's export chooses its reader. Any other layout is only shown to the user.
    layout: str = "long"

    # Which rows hold labels.
    skip_rows: NonNegativeInt = 0  # above the table, empty ones included
    header: bool = True
    extra_header_rows: NonNegativeInt = 0
    footer_rows: NonNegativeInt = 0
    omit_rows: RowFilter | None = None
    unfold: list[Unfolding] = []  # a row for each member, as `read.nested` says
    transpose: Transposition | None = None  # the columns below are then those of the turned table

    # The role of each column. A column without one is not read.
    item: list[ColumnRef] = []  # the parts of the id
    rater: ColumnRef | None = None
    question: ColumnRef | None = None
    labels: list[LabelColumn] = []
    time: ColumnRef | None = None
    adjudication: ColumnRef | None = None
    retest: ColumnRef | None = None
    role: ColumnRef | None = None
    text: ColumnRef | None = None
    url: ColumnRef | None = None
    attributes: list[ColumnRef] = []  # of the item
    team: ColumnRef | None = None  # of the rater
    counts: list[ColumnRef] = []  # each counts the category that it is named for, which is then in "counted category"
    frequency: ColumnRef | None = None  # how many items the row stands for or, if they are anonymous, how many labels
    ignored: list[ColumnRef] = []

    # What the columns do not say.
    rater_name: str | None = None  # where the whole table is one rater's
    anonymous: bool = False  # nothing says who gave which label
    item_prefix: str = ""  # before each id; without ids, an item is named like "<item_prefix>row 7"
    strip_upload_prefix: bool = False  # from ids such as /data/upload/2/d82c07cd-cat.jpg, as Label Studio writes them
    hash_items: bool = False  # the ids are texts, too long or too private to keep
    count_empty_rows: bool = True  # in that row number
    dates: DateOrder | None = None
    read_blanks: bool = False  # an empty cell of labels is its question's `blank`
    tag_separator: str = Field(DEFAULT_SEPARATOR, min_length=1)  # joins rows of tags; their question's `separator`

    # Only for tools' exports, whose records may name their own rater and question.
    default_rater: str | None = None
    question_name: str | None = None  # in place of the records' own
    default_question: str | None = None
    multilabel: list[str] = []  # questions whose answer is a list even where one category was chosen
    exact: bool = False  # the cells are as the tool wrote them, so the rules for typed text do not apply
    free_text: list[str] = []  # columns of labels that are stored but not scored
    blocks_are_verdicts: bool = False  # accept and reject are labels in tasks made of several blocks
    questions_by: Literal["label", "options"] | None = None  # what tells apart several choices about one item

    notes: list[str] = []  # for the user, about the guess


class QuestionMapping(_PlainData):
    """How the cells of one question become values."""

    declaration: Declaration | None = None  # if None, the project's own, or failing that the file's
    always_scored: bool = False  # even though the file says that it cannot be, as of free text
    missing: list[str] = []  # in any letter case
    na_is_missing: bool = False  # also NA, N/A, NaN and the like, unless they are declared categories
    keep_na: bool = False  # NA, 99 and a word among numbers are labels, so the user is not asked about them
    blank: Blank | None = None
    spellings: dict[str, str] = {}  # a cell as typed, and what it is read as
    decimal_comma: bool = False
    not_decimal: list[str] = []  # cells such as "1,2" that keep their comma, unless their file has semicolons
    separator: str | None = Field(None, min_length=1)  # between labels (| if None), unless the scale takes one value
    other_separators: list[str] = []  # tried in turn within a cell that lacks `separator`


class Mapping(_PlainData):
    """How the files of one import are read."""

    unanswered: list[str] = []  # questions for the user, at which this mapping guesses; it is refused while it has any
    encoding: str = DEFAULT_ENCODING
    tables: list[TableMapping]
    not_read: list[TableName] = []  # a table must be in one list or the other, so that none is lost unnoticed
    rater_spellings: dict[str, str] = {}  # a name as typed, and the name that it stands for
    exact_names: bool = False  # raters whose names differ only in letter case are kept apart
    question_spellings: dict[str, str] = {}
    questions: dict[str, QuestionMapping] = {}
    expected_questions: list[str] = []  # the user is told if one has no labels
    roles: dict[str, Role] = {}  # stated by the user; a name that is no rater's is refused
    teams: dict[str, str] = {}  # by rater, stated by the user; they outrank a column of teams
    assumed_roles: dict[str, EffectiveRole] = {}  # for raters who are new to the project and whose file gives no role
    last_row: bool = False  # the user knows that repeated labels are corrections
    notes: list[str] = []
