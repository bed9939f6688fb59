"""Label Studio's controls for regions, their results, and the answers that those stand for."""

NAMES = '<Labels name="names" toName="text"><Label value="Org"/></Labels>'
SHAPES = (
    '<Image name="image" value="$image"/><Rectangle name="rect" toName="image"/>'
    '<Labels name="objects" toName="image"><Label value="Org"/></Labels>'
)
WIDE_IMAGE = {"original_width": 200, "original_height": 100}


def part(control, **value):
    return {"from_name": control, "value": value}


def studio_span(start, end, text=""):
    return part("names", start=start, end=end, text=text, labels=["Org"]) | {"to_name": "text", "type": "labels"}


def rectangle_with_label(x, y, width, height, rotation=0):
    """The two parts that a separate Rectangle and Labels give for one box."""
    place = {"x": x, "y": y, "width": width, "height": height, "rotation": rotation}
    shared = {"id": f"box-{x}-{y}", "to_name": "image", **WIDE_IMAGE}
    return [
        part("rect", **place) | shared | {"type": "rectangle"},
        part("objects", **place, labels=["Org"]) | shared | {"type": "labels"},
    ]


def span(start, end):
    return {"label": "Org", "start": start, "end": end}


def box(x, y, width, height):
    return {"label": "Org", "x": x, "y": y, "width": width, "height": height}
