"""The one point that stands for a shape."""

from collections.abc import Iterator
from typing import Any

Position = tuple[float, float]
"""Latitude, longitude."""

SHAPES = (
    "Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon",
    "GeometryCollection",
)  # fmt: skip
_WKT_STARTS = tuple(shape.upper() for shape in SHAPES)
MAX_NESTING = 4


def is_geojson(value: Any) -> bool:
    return type(value) is dict and "coordinates" in value and value.get("type") in SHAPES


def of_geojson(geometry: Any) -> Position | None:
    """Also reads ArcGIS's `{"x", "y"}` and `{"rings"}`."""
    if not isinstance(geometry, dict):
        return None
    parts = geometry.get("geometries")
    shapes = [p.get("coordinates") for p in parts if type(p) is dict] if type(parts) is list else []
    own = geometry.get("coordinates") or geometry.get("rings")
    return middle_of(shapes or own or [geometry.get("x"), geometry.get("y")])


def of_wkt(text: str) -> Position | None:
    """
    >>> of_wkt("MULTIPOINT ((0.1 52.0), (0.3 53.0))")
    (52.5, 0.2)
    """
    shape = text.upper().removeprefix("SRID=4326;")
    if not shape.startswith(_WKT_STARTS):
        return None
    corners = shape.partition("(")[2].replace("(", " ").replace(")", " ").split(",")
    return middle_of([corner.split() for corner in corners])


def middle_of(coordinates: Any) -> Position | None:
    """The middle of the box around nested `[longitude, latitude]` pairs."""
    points = list(_points(coordinates, 0))
    if len(points) < 2:
        return points[0] if points else None
    latitudes, longitudes = zip(*points, strict=True)
    return (min(latitudes) + max(latitudes)) / 2, (min(longitudes) + max(longitudes)) / 2


def _points(coordinates: Any, depth: int) -> Iterator[Position]:
    if isinstance(coordinates, list) and depth <= MAX_NESTING:
        if len(coordinates) > 1 and not isinstance(coordinates[0], list):
            try:
                yield float(coordinates[1]), float(coordinates[0])
            except (TypeError, ValueError, OverflowError):
                return
        else:
            for part in coordinates:
                yield from _points(part, depth + 1)
