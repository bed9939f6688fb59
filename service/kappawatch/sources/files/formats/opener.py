"""Opens a file of any supported format."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from kappawatch.errors import InvalidInputError, TooLargeError
from kappawatch.sources.files import limits
from kappawatch.sources.files.formats.delimited import read_delimited
from kappawatch.sources.files.formats.json_text import read_json
from kappawatch.sources.files.formats.parquet import read_parquet
from kappawatch.sources.files.formats.workbooks import check_extent, read_workbook
from kappawatch.sources.files.tables import Grid, InputFile, Records, Source

_JSON = (".json", ".jsonl", ".ndjson")
_DELIMITED = (".csv", ".tsv", ".tab")
_BINARY = (".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".zip")
_OTHER_PROGRAMS = (".xlsb", ".sav", ".dta", ".rds", ".rdata", ".numbers", ".pdf", ".docx", ".gz", ".7z", ".rar", ".xml")
_WORKBOOK_PARTS = {"xl/workbook.xml", "content.xml"}


def decode(file: InputFile, encoding: str) -> str:
    try:
        return file.content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        line = file.content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Source(file.name).error(
            f"is not {encoding.removesuffix('-sig')} text. Save it as UTF-8, or name its encoding with --encoding "
            "(cp1252 for Excel's CSV in Western languages, utf-16 for its Unicode text).",
            line,
        ) from None
    except (LookupError, ValueError):
        raise Source(file.name).error(f'--encoding "{encoding}" is not a known text encoding.') from None


class Opener:
    """Opens the files of one import, which share one allowance of unpacked bytes and of cells."""

    def __init__(self, encoding: str) -> None:
        self.encoding = encoding
        self.notes: list[str] = []
        self._unpacked = self._cells = 0

    def open(self, file: InputFile, *, zipped: bool = False) -> list[Grid | Records]:
        source = Source(file.name, zipped=zipped)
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
            return self._counted([read_parquet(source, file.content)])
        if suffix in _BINARY:
            raise source.error(f"is damaged, or is not really a {suffix} file. Save it again.")
        text = decode(file, self.encoding)
        if suffix in _JSON or (suffix not in _DELIMITED and text.lstrip().startswith(("{", "["))):
            return [read_json(source, text)]
        return self._counted([read_delimited(source, text)])

    def _counted(self, grids: Iterable[Grid]) -> list[Grid | Records]:
        counted: list[Grid | Records] = []
        for grid in grids:
            self._cells += len(grid.rows) * max(map(len, grid.rows), default=0)
            limits.check_total(self._cells, limits.CELLS, "cells")
            counted.append(grid)
        return counted

    def _open_zip(self, file: InputFile, source: Source) -> list[Grid | Records]:
        with _unzipping(source), zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            # zipfile stops at the size that a member declares, so the declared sizes can be trusted.
            self._unpacked += sum(member.file_size for member in archive.infolist())
            limits.check_unpacked(file.name, self._unpacked)
            if _WORKBOOK_PARTS & (names := set(archive.namelist())):
                check_extent(source, archive)
                return self._counted(read_workbook(source, file.content, open_document="content.xml" in names))
            if source.zipped:
                raise source.error("is a zip inside a zip. Unpack it first.")
            members = list(self._members(source, archive))
        if not members:
            raise source.error("holds no CSV, workbook, Parquet or JSON file.")
        return [opened for member in members for opened in self.open(member, zipped=True)]

    def _members(self, source: Source, archive: zipfile.ZipFile) -> Iterator[InputFile]:
        if len(archive.infolist()) > limits.FILES:
            raise TooLargeError(f"{source}: holds more than the limit of {limits.FILES:,} files.")
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            inner = replace(source, file=f"{source.file}/{member.filename}")
            if member.is_dir() or inner.path.name.startswith((".", "~$")) or "__MACOSX" in inner.path.parts:
                continue
            if inner.path.suffix.lower() not in _JSON + _DELIMITED + _BINARY:
                self.notes.append(f"{inner} was not read: it is not a table.")
            elif (content := archive.read(member)).strip():
                yield InputFile(inner.file, content)
            else:
                self.notes.append(f"{inner} is empty.")


@contextmanager
def _unzipping(source: Source) -> Iterator[None]:
    try:
        yield
    except InvalidInputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise source.error(f"is damaged or has a password, and cannot be unpacked ({error}).") from None
