"""Opens a file of any supported format."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath, PurePosixPath

from kappawatch.domain.errors import InvalidInputError, TooLargeError
from kappawatch.files import limits
from kappawatch.files.formats import documents
from kappawatch.files.formats.delimited import read_delimited
from kappawatch.files.formats.json_text import read_json
from kappawatch.files.formats.parquet import read_parquet
from kappawatch.files.formats.workbook_size import check_workbook
from kappawatch.files.formats.workbooks import read_workbook
from kappawatch.files.formats.zip_members import read_member
from kappawatch.files.tables import Grid, InputFile, RawTable, TableSource

_JSON = (".json", ".jsonl", ".ndjson")
_DELIMITED = (".csv", ".tsv", ".tab")
_BINARY = (".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".zip")
_OTHER_PROGRAMS = (".xlsb", ".sav", ".dta", ".rds", ".rdata", ".numbers", ".pdf", ".docx", ".gz", ".7z", ".rar")
_IMAGES = (".jpg", ".jpeg", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp")
_WORKBOOK_PARTS = {"xl/workbook.xml", "content.xml"}


@dataclass
class OpenedFile:
    name: str
    tables: list[RawTable]  # several for a workbook or a zip
    notes: list[str]  # on the members of a zip that were not opened


@dataclass
class OpenedFiles:
    """The files of one import, as tables."""

    files: list[OpenedFile]

    @property
    def tables(self) -> list[RawTable]:
        return [table for file in self.files for table in file.tables]

    @property
    def file_names(self) -> list[str]:
        return [file.name for file in self.files]


def open_files(files: Sequence[InputFile], encoding: str = "utf-8-sig") -> OpenedFiles:
    """Return every file's tables, as they stand in it. Refuse a damaged file, and files past a limit."""
    check_size([len(file.content) for file in files])
    opener = _Opener(encoding)
    opened, others = opener.open_documents(files)
    if len(opened) + len(others) > limits.FILES:
        raise TooLargeError(f"One import takes at most {limits.FILES:,} files.")
    of_documents = [OpenedFile(each.source.file, [each], []) for each in opened]
    return OpenedFiles([*of_documents, *map(opener.open_file, others)])


def is_read_in_folders(path: PurePath) -> bool:
    """Say whether a file at this path within a folder may hold labels."""
    return not _is_hidden(path) and path.suffix.lower() in _JSON + _DELIMITED + _BINARY + documents.SUFFIXES


def _is_hidden(path: PurePath) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)


def check_size(sizes: Sequence[int]) -> None:
    """Refuse no files, too many, or too many bytes."""
    if not sizes:
        raise InvalidInputError("No file was given.")
    limits.check_total(len(sizes), limits.ALL_FILES, "files")
    if sum(sizes) > limits.BYTES:
        raise TooLargeError(f"The files are larger than the limit of {limits.BYTES // 2**20} MiB. Split them.")


def decode(file: InputFile, encoding: str) -> str:
    """Return the file's text, without a byte order mark."""
    try:
        return file.content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        line = file.content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise TableSource(file.name).error(
            f"is not {encoding.removesuffix('-sig')} text. Save it as UTF-8, or name its encoding with --encoding "
            "(cp1252 for Excel's CSV in Western languages, utf-16 for its Unicode text).",
            line,
        ) from None
    except (LookupError, ValueError):
        raise TableSource(file.name).error(f'--encoding "{encoding}" is not a known text encoding.') from None


class _Opener:
    """Opens the files of one import, which share one allowance of unpacked bytes and of cells."""

    def __init__(self, encoding: str) -> None:
        self.encoding = encoding
        self._notes: list[str] = []
        self._unpacked = limits.UnpackedBytes()
        self._cells = 0

    def open_documents(self, files: Sequence[InputFile]) -> tuple[list[documents.Documents], list[InputFile]]:
        return documents.open_documents(files, lambda file: decode(file, self.encoding))

    def open_file(self, file: InputFile) -> OpenedFile:
        self._notes = []
        tables = self._open(file) if self._is_wanted(file) else []
        return OpenedFile(file.name, tables, self._notes)

    def _is_wanted(self, file: InputFile) -> bool:
        """Say whether the user named the file or it is a table, and note one that is passed over."""
        if not file.in_folder:
            return True
        if TableSource(file.name).path.suffix.lower() not in _JSON + _DELIMITED + _BINARY:
            self._notes.append(f"{file.name} was not read: it is not a table.")
            return False
        if not file.content.strip():
            self._notes.append(f"{file.name} is empty.")
            return False
        return True

    def _open(self, file: InputFile, *, zipped: bool = False) -> list[RawTable]:
        source = TableSource(file.name, zipped=zipped)
        suffix = source.path.suffix.lower()
        if not file.content.strip():
            raise source.error("is empty.")
        if suffix in _OTHER_PROGRAMS:
            raise source.error(f"{suffix} files are not read. Save it as CSV, xlsx, Parquet or JSON.")
        if file.content.startswith(b"PK\x03\x04"):
            return self._open_zip(file, source)
        if file.content.startswith(b"\xd0\xcf\x11\xe0"):
            return self._counted(read_workbook(source, file.content))
        if file.content.startswith(b"PAR1") and file.content.endswith(b"PAR1"):
            return self._counted([read_parquet(source, file.content, self._unpacked)])
        if suffix in _BINARY:
            raise source.error(f"is damaged, or is not really a {suffix} file. Save it again.")
        text = decode(file, self.encoding)
        if suffix in _JSON or (suffix not in _DELIMITED and text.lstrip().startswith(("{", "["))):
            return [read_json(source, text)]
        return self._counted([read_delimited(source, text)])

    def _counted(self, grids: Iterable[Grid]) -> list[RawTable]:
        counted: list[RawTable] = []
        for grid in grids:
            self._cells += len(grid.rows) * max(map(len, grid.rows), default=0)
            limits.check_total(self._cells, limits.CELLS, "cells")
            counted.append(grid)
        return counted

    def _open_zip(self, file: InputFile, source: TableSource) -> list[RawTable]:
        with _unzipping(source), zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            # `read_member` stops at the size that a member declares, so the declared sizes can be trusted.
            self._unpacked.add(file.name, sum(member.file_size for member in archive.infolist()))
            if _WORKBOOK_PARTS & (names := set(archive.namelist())):
                check_workbook(str(source), archive, self._unpacked)
                return self._counted(read_workbook(source, file.content, open_document="content.xml" in names))
            if source.zipped:
                raise source.error("is a zip inside a zip. Unpack it first.")
            members = list(_members(source, archive))
        opened, others = self.open_documents(members)
        if len(opened) + len(others) > limits.FILES:
            raise TooLargeError(f"{source}: holds more than the limit of {limits.FILES:,} files.")
        tables = [table for member in filter(self._is_wanted, others) for table in self._open(member, zipped=True)]
        if not (opened or tables):
            raise source.error("holds no CSV, workbook, Parquet or JSON file, and no file of regions.")
        return [*opened, *tables]


def _members(source: TableSource, archive: zipfile.ZipFile) -> Iterator[InputFile]:
    """Yield the members that are not hidden or images. One that cannot hold labels comes without its content."""
    if len(archive.infolist()) > limits.ALL_FILES:
        raise TooLargeError(f"{source}: holds more than the limit of {limits.ALL_FILES:,} files.")
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        path = PurePosixPath(member.filename.replace("\\", "/"))
        if not (member.is_dir() or _is_hidden(path) or path.suffix.lower() in _IMAGES):
            content = read_member(archive, member) if is_read_in_folders(path) else b""
            yield InputFile(f"{source.file}/{member.filename}", content, in_folder=True)


@contextmanager
def _unzipping(source: TableSource) -> Iterator[None]:
    try:
        yield
    except InvalidInputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise source.error("is damaged or has a password, and cannot be unpacked.") from None
