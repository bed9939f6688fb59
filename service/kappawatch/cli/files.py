"""What the commands that read files share: their arguments, and the account of how the files were read."""

import functools
import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, get_origin

import typer
from pydantic import ValidationError

from kappawatch.domain.annotations import storable_name
from kappawatch.domain.errors import InvalidInputError
from kappawatch.domain.fields import cause_of
from kappawatch.files.codebook import Codebook, read_codebook
from kappawatch.files.mapping_text import read_mapping
from kappawatch.files.options import ReadOptions, flag_of
from kappawatch.files.reader import check_size, is_read_in_folders
from kappawatch.files.tables import InputFile
from kappawatch.intake.imports.contents import Upload
from kappawatch.intake.imports.importer import tune_process

_Files = Annotated[
    list[Path], typer.Argument(metavar="FILE", help="One table or export, a file per coder, or folders of them.")
]
_Codebook = Annotated[Path | None, typer.Option(help="A TOML file of scales, blanks and roles.")]
_Mapping = Annotated[Path | None, typer.Option(help="A TOML file that says how to read the files, from `inspect`.")]
_PANEL = "Reading files"
_METAVARS = dict.fromkeys(("item", "rater", "label", "question_column", "time", "text", "url", "ignore"), "COLUMN")
_METAVARS |= dict.fromkeys(("attribute", "team", "frequency"), "COLUMN") | {"role": "NAME=ROLE"}
_METAVARS |= dict.fromkeys(("layout", "sheet", "rater_name", "question", "scale", "encoding"), "NAME")
_METAVARS |= {"categories": "LIST", "missing": "VALUE", "separator": "SIGN", "dates": "ORDER", "min_iou": "SHARE"}


def takes_files(command: Callable[..., None], *, required: bool = True) -> Callable[..., None]:
    """Gives a command the files, --codebook, --mapping and a flag for each of `ReadOptions`, as its first parameter."""

    @functools.wraps(command)
    def with_files(files: list[Path] | None, codebook: Path | None, mapping: Path | None, **flags: Any) -> None:
        given = {name: value for name in ReadOptions.model_fields if (value := flags.pop(name)) is not None}
        try:
            options = ReadOptions(**given)
        except ValidationError as error:
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"][:3]))
            raise InvalidInputError(f"{flag_of(place)}: {cause_of(problem)}.") from None
        book = read_codebook(_read([codebook])[0]) if codebook else Codebook()
        stated = read_mapping(_read([mapping])[0]) if mapping else None
        tune_process()
        command(Upload(_read(files) if files else [], options, book, mapping=stated), **flags)

    keyword = inspect.Parameter.KEYWORD_ONLY
    own = [each.replace(kind=keyword) for each in list(inspect.signature(command).parameters.values())[1:]]
    parameters = [
        inspect.Parameter("files", keyword, annotation=_Files, default=inspect.Parameter.empty if required else None),
        *own,
        inspect.Parameter("codebook", keyword, annotation=_Codebook, default=None),
        inspect.Parameter("mapping", keyword, annotation=_Mapping, default=None),
        *_flags(),
    ]
    with_files.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_files.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_files


def may_take_files(command: Callable[..., None]) -> Callable[..., None]:
    """Does what `takes_files` does, for a command that also runs without any."""
    return takes_files(command, required=False)


def _flags() -> Iterator[inspect.Parameter]:
    for name, field in ReadOptions.model_fields.items():
        kind: Any = field.annotation
        if name in ("question", "rater_name"):
            kind = str | None  # typer cannot see through pydantic's annotations
        flag = [flag_of(name)] if kind is bool else []
        option = typer.Option(
            *flag, help=field.description, metavar=_METAVARS.get(name), rich_help_panel=_PANEL, show_default=False
        )
        default = None if get_origin(kind) is list else field.default
        yield inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, annotation=Annotated[kind, option], default=default
        )


def _read(paths: list[Path]) -> list[InputFile]:
    # Excel keeps a lock file beside an open workbook, and *.xlsx matches it.
    paths = [path for path in dict.fromkeys(paths) if not (path.name.startswith("~$") and len(paths) > 1)]
    try:
        found = {file: path for path in paths for file in (_files_in(path) if path.is_dir() else [path])}
        check_size([file.stat().st_size for file in found])
        return [InputFile(storable_name(str(file)), file.read_bytes(), file != path) for file, path in found.items()]
    except OSError as error:
        raise InvalidInputError(f"Cannot read {error.filename}: {error.strerror}.") from None


def _files_in(folder: Path) -> list[Path]:
    """Return the files in a folder and below it that may hold labels."""
    files = sorted(
        path for path in folder.rglob("*") if is_read_in_folders(path.relative_to(folder)) and path.is_file()
    )
    if not files:
        raise InvalidInputError(f"{folder}: holds no CSV, workbook, Parquet or JSON file, and no file of regions.")
    return files
