"""Pascal VOC: an XML file for each image."""

from xml.etree.ElementTree import Element

from kappawatch.domain.regions import Region
from kappawatch.files.entries import Part
from kappawatch.files.formats.documents import Documents
from kappawatch.files.mapping import TableMapping
from kappawatch.files.regions.answers import FoundRegion, RaterWork, as_coordinate, box_between
from kappawatch.files.regions.images import image_name, turned_about_centre
from kappawatch.files.tables import TableSource

_EDGES = ("xmin", "ymin", "xmax", "ymax")


def read_folders(folders: list[tuple[Documents, TableMapping]]) -> list[Part]:
    """Return a part for each folder."""
    return [_read_folder(folder, mapping) for folder, mapping in folders]


def _read_folder(folder: Documents, mapping: TableMapping) -> Part:
    work = RaterWork(TableSource(folder.source.file, unit="file"), mapping, "Pascal VOC")
    for document, number in zip(folder.objects, folder.lines, strict=True):
        source, root = document["source"], document["root"]
        objects = enumerate(root.iterfind("object"), 1)
        found = [FoundRegion(_box(element), f"{source}, object {index}") for index, element in objects]
        work.add(image_name(root.findtext("filename", "")) or source.path.stem, found, number)
    return work.part()


def _box(element: Element) -> Region:
    edges = (as_coordinate(element.findtext(f"bndbox/{edge}")) for edge in _EDGES)
    box = box_between(element.findtext("name"), *edges)
    # CVAT adds the angle as an attribute.
    return turned_about_centre(box, as_coordinate(element.findtext("attributes/attribute[name='rotation']/value", "0")))
