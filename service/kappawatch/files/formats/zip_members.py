"""The members of a zip or workbook."""

import zipfile


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Return a member's content. `ZipFile.read` would unpack up to a gigabyte more than a damaged one declares."""
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
