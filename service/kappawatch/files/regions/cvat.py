"""CVAT's own XML for images."""

from xml.etree.ElementTree import Element

from kappawatch.domain.regions import Region
from kappawatch.files.entries import Part
from kappawatch.files.formats.documents import Documents
from kappawatch.files.mapping import TableMapping
from kappawatch.files.regions.answers import FoundRegion, RaterWork, as_coordinate, box_between
from kappawatch.files.regions.images import image_name, turned_about_centre
from kappawatch.files.tables import TableSource

_EDGES = ("xtl", "ytl", "xbr", "ybr")
_NOT_SCORED = {
    "mask": "masks",
    "points": "keypoints",
    "skeleton": "keypoints",
    "polyline": "lines",
    "ellipse": "ellipses",
    "tag": "tags",
}


def read_files(files: list[tuple[Documents, TableMapping]]) -> list[Part]:
    """Return a part for each file."""
    return [_read_file(file, mapping) for file, mapping in files]


def _read_file(file: Documents, mapping: TableMapping) -> Part:
    source = file.source
    work = RaterWork(TableSource(source.file, unit="image"), mapping, "CVAT XML")
    for root in (document["root"] for document in file.objects):
        work.left_out.update("video tracks" for _ in root.iterfind("track"))
        for number, image in enumerate(root.iterfind("image"), 1):
            name = image_name(image.get("name", ""))
            found = []
            for index, shape in enumerate(image, 1):
                if shape.tag in ("box", "polygon"):
                    found.append(FoundRegion(_region(shape), f'{source}, image "{name}", shape {index}'))
                else:
                    work.left_out[_NOT_SCORED.get(shape.tag, "other shapes")] += 1
            work.add(name, found, number)
    return work.part()


def _region(shape: Element) -> Region:
    label = shape.get("label")
    if shape.tag == "polygon":
        pairs = shape.get("points", "").strip("; ").split(";")
        return {"label": label, "points": [list(map(as_coordinate, pair.split(","))) for pair in pairs]}
    box = box_between(label, *(as_coordinate(shape.get(edge)) for edge in _EDGES))
    return turned_about_centre(box, as_coordinate(shape.get("rotation", "0")))
