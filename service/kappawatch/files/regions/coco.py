"""COCO's JSON for object detection. An item is an image's file name."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from kappawatch.domain.regions import Region
from kappawatch.files.entries import Part
from kappawatch.files.mapping import TableMapping
from kappawatch.files.regions.answers import FoundRegion, RaterWork
from kappawatch.files.regions.images import image_name, turned_about_centre
from kappawatch.files.tables import Records, TableSource, cell_text

_DETECTION = {"image_id", "category_id", "bbox", "score"}
_OPTIONAL = {"id", "area", "iscrowd", "segmentation", "keypoints"}


def is_coco(records: Records) -> bool:
    return _is_data_set(records) or _is_results(records)


def _is_results(records: Records) -> bool:
    """Say whether this is a model's list of detections, which names images and categories by id alone."""
    return bool(records.objects) and all(each.keys() - _OPTIONAL == _DETECTION for each in records.objects)


def _is_data_set(records: Records) -> bool:
    return len(records.objects) == 1 and {"images", "annotations", "categories"} <= records.objects[0].keys()


def read_files(files: list[tuple[Records, TableMapping]]) -> list[Part]:
    """Return a part for each file."""
    data_sets = [records for records, _ in files if _is_data_set(records)]
    parts = []
    for records, mapping in files:
        if records in data_sets:
            parts.append(_read_file(records.source, records.objects[0], mapping))
        else:
            part = _read_file(records.source, _as_data_set(records, data_sets), mapping)
            parts.append(replace(part, roles={mapping.rater_name or "": "model"}))
    return parts


def _as_data_set(results: Records, data_sets: list[Records]) -> dict[str, Any]:
    """Return a model's detections with the images and categories of the other files, which must give ids alike."""
    if not data_sets:
        raise results.source.error("lists COCO results. Give it with a COCO file that names its images and categories.")
    document: dict[str, Any] = {"annotations": results.objects}
    for key, name in (("images", "file_name"), ("categories", "name")):
        known: dict[str, dict[str, Any]] = {}
        for data_set in data_sets:
            for own_id, each in _by_id(data_set.source, data_set.objects[0], key).items():
                if known.setdefault(own_id, each).get(name) != each.get(name):
                    raise results.source.error(
                        f"names {key} by id, and the other COCO files give the id {own_id} to different ones. Import "
                        "it with only the file that it was made for."
                    )
        document[key] = list(known.values())
    return document


def _read_file(source: TableSource, document: dict[str, Any], mapping: TableMapping) -> Part:
    images = _by_id(source, document, "images")
    categories = _by_id(source, document, "categories")
    work = RaterWork(replace(source, unit="image"), mapping, "COCO")
    found: dict[str, list[FoundRegion]] = {image_id: [] for image_id in images}
    for number, annotation in enumerate(_objects(source, document, "annotations")):
        place = f"annotations[{number}]" + (f" (id {cell_text(annotation['id'])})" if "id" in annotation else "")
        image_id, category_id = cell_text(annotation.get("image_id")), cell_text(annotation.get("category_id"))
        if image_id not in images:
            raise source.error(f"{place}: its image_id is not among the images.")
        if category_id not in categories:
            raise source.error(f"{place}: its category_id is not among the categories.")
        if annotation.get("iscrowd") == 1:
            work.left_out["crowds"] += 1
            continue
        work.left_out.update(_unscored_parts(annotation))
        if region := _region(annotation, categories[category_id].get("name")):
            found[image_id].append(FoundRegion(region, f"{source}, {place}"))
    for number, (image_id, image) in enumerate(images.items(), 1):
        work.add(image_name(cell_text(image.get("file_name")) or image_id), found[image_id], number)
    return work.part()


def _objects(source: TableSource, document: dict[str, Any], key: str) -> list[dict[str, Any]]:
    listed = document[key]
    if not isinstance(listed, list) or not all(isinstance(each, dict) for each in listed):
        raise source.error(f'"{key}" must be a list of objects.')
    return listed


def _by_id(source: TableSource, document: dict[str, Any], key: str) -> dict[str, dict[str, Any]]:
    by_id: dict[str, dict[str, Any]] = {}
    for number, each in enumerate(_objects(source, document, key)):
        own_id = cell_text(each.get("id"))
        if not own_id or own_id in by_id:
            raise source.error(f"{key}[{number}] needs an id of its own.")
        by_id[own_id] = each
    return by_id


def _region(annotation: dict[str, Any], label: object) -> Region | None:
    """Return the annotation's box or, without one, its polygon. None stands for a mask or keypoints alone."""
    bbox = annotation.get("bbox")
    if not bbox and (polygon := _only_polygon(annotation)):
        return {"label": label, "points": [polygon[index : index + 2] for index in range(0, len(polygon), 2)]}
    if not bbox and (annotation.get("segmentation") or annotation.get("keypoints")):
        return None
    sides = bbox if isinstance(bbox, list) and len(bbox) == 4 else [None] * 4
    box = {"label": label, **dict(zip(("x", "y", "width", "height"), sides, strict=True))}
    attributes = annotation.get("attributes")  # where CVAT puts the angle
    return turned_about_centre(box, attributes.get("rotation", 0) if isinstance(attributes, dict) else 0)


def _only_polygon(annotation: dict[str, Any]) -> list[Any] | None:
    outlines = annotation.get("segmentation")
    is_one = isinstance(outlines, list) and len(outlines) == 1 and isinstance(outlines[0], list)
    return annotation["segmentation"][0] if is_one else None


def _unscored_parts(annotation: dict[str, Any]) -> Iterator[str]:
    if annotation.get("segmentation") and annotation.get("bbox"):
        yield "segmentations, whose boxes count in their place"
    elif annotation.get("segmentation") and not _only_polygon(annotation):
        yield "masks"
    if annotation.get("keypoints"):
        yield "keypoints"
