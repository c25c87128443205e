"""Fetches a town from OpenStreetMap: Nominatim finds it, and Overpass lists its places.

Their usage rules ask for a User-Agent that names the application, at most one request a second,
no requests in parallel, results that are cached, a way to switch servers, and no retry after a
refusal. One import makes at most one request to each.
"""

import hashlib
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

import httpx
import msgspec

from cicerone.acts import canonical
from cicerone.errors import Invalid, NotFound, TooLarge, Unavailable
from cicerone.wire.towns import MAX_UPLOAD_BYTES

CACHE_SECONDS = 3600
SECONDS_BETWEEN_REQUESTS = 1.0
QUERY_SECONDS = 90
RADIUS_METRES = 3000
"""Around a town that is mapped as a point and has no boundary."""
PLACES = {
    "amenity": "restaurant|cafe|fast_food|bar|pub|biergarten|ice_cream|food_court|nightclub|cinema"
    "|theatre|arts_centre|marketplace|planetarium|bus_station|ferry_terminal|bureau_de_change|hospital",
    "tourism": "hotel|guest_house|hostel|motel|apartment|camp_site|museum|gallery|attraction"
    "|viewpoint|zoo|aquarium|theme_park",
    "historic": "castle|monument|ruins|archaeological_site|palace",
    "leisure": "park|garden|water_park",
    "railway": "station|halt",
}
"""Fetched where they have a name."""
SERVICES = (
    '["amenity"~"^(toilets|atm|pharmacy|taxi|bicycle_rental|luggage_locker|left_luggage)$"]',
    '["amenity"="parking"]["parking"!~"^(lane|street_side|on_kerb|half_on_kerb)$"]'
    '["access"!~"^(private|no|customers|permit)$"]',
    '["amenity"="bank"]["atm"="yes"]',
    '["highway"="bus_stop"]',
    '["railway"="tram_stop"]',
    '["tourism"="information"]["information"~"^(office|visitor_centre)$"]',
)
"""Fetched with or without one."""

Check = Callable[[httpx.URL, bytes | bytearray], object]


class Place(msgspec.Struct):
    osm_type: str
    osm_id: int
    lat: float
    lon: float
    display_name: str


class _Elements(msgspec.Struct):
    elements: list[msgspec.Raw]
    remark: str = ""


@dataclass
class OpenStreetMap:
    nominatim_url: str
    overpass_url: str
    cache: Path
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _last_request: float = -SECONDS_BETWEEN_REQUESTS

    def fetch(self, town: str) -> tuple[str, Path]:
        """The full name of the place that was found, and a file of Overpass JSON."""
        search = {
            "q": canonical(town),
            "format": "jsonv2",
            "limit": "5",
            "featureType": "settlement",
        }
        with self._lock:
            url = httpx.URL(f"{self.nominatim_url.rstrip('/')}/search", params=search)
            places = _places(url, self._ask(url, _places).read_bytes())
            if not places:
                raise NotFound(
                    f"OpenStreetMap knows no town {town!r}. Check the spelling, or add the country."
                )
            venues = self._ask(
                httpx.URL(self.overpass_url), _check_elements, {"data": _query(places[0])}
            )
        return places[0].display_name, venues

    def _ask(self, url: httpx.URL, check: Check, form: dict[str, str] | None = None) -> Path:
        """Only an answer that passes the check is cached."""
        self.cache.mkdir(parents=True, exist_ok=True)
        for old in self.cache.iterdir():
            if old.stat().st_mtime < time.time() - CACHE_SECONDS:
                old.unlink(missing_ok=True)
        path = self.cache / hashlib.sha256(f"{url} {form}".encode()).hexdigest()
        if not path.exists():
            time.sleep(max(0, self._last_request + SECONDS_BETWEEN_REQUESTS - time.monotonic()))
            try:
                check(url, body := _download(url, form))
                draft = path.with_suffix(".part")
                draft.write_bytes(body)
                draft.replace(path)
            finally:
                self._last_request = time.monotonic()
        return path


def _download(url: httpx.URL, form: dict[str, str] | None) -> bytearray:
    agent = {"User-Agent": f"Cicerone/{version('cicerone')} (tourist guide; town import)"}
    body = bytearray()
    try:
        with httpx.stream(
            "POST" if form else "GET", url, data=form, headers=agent, timeout=QUERY_SECONDS + 10
        ) as response:
            if response.status_code in (404, 405):
                raise Invalid(
                    f"There is no such service at {url.host}. Check the server's "
                    "CICERONE_NOMINATIM_URL and CICERONE_OVERPASS_URL."
                )
            if not response.is_success:
                status = f"{response.status_code} {response.reason_phrase}"
                raise Unavailable(f"{url.host} answered {status}. {_mend(response.status_code)}")
            for part in response.iter_bytes():
                body += part
                if len(body) > MAX_UPLOAD_BYTES:
                    raise TooLarge("OpenStreetMap has too much for that place. Name a smaller one.")
    except httpx.HTTPError as error:
        raise Unavailable(
            f"No answer from {url.host} ({error}). Try later, or import a file from overpass-turbo."
        ) from None
    return body


def _mend(status: int) -> str:
    if status == 429 or status >= 500:
        return "It is busy or down: wait a few minutes before you try again."
    cause = "It refuses this server" if status in (401, 403, 406) else "It did not take the request"
    return (
        f"{cause}, so waiting won't help. Name another in CICERONE_NOMINATIM_URL or "
        "CICERONE_OVERPASS_URL, or import a file from overpass-turbo."
    )


def _places(url: httpx.URL, body: bytes | bytearray) -> list[Place]:
    try:
        return msgspec.json.decode(body, type=list[Place], strict=False)
    except msgspec.DecodeError:
        raise Unavailable(
            f"{url.host} did not answer as Nominatim does. Check CICERONE_NOMINATIM_URL."
        ) from None


def _check_elements(url: httpx.URL, body: bytes | bytearray) -> None:
    """Overpass sends its errors with status 200: as a page, or as a remark after some elements."""
    try:
        answer = msgspec.json.decode(body, type=_Elements)
    except msgspec.DecodeError:
        raise Unavailable(
            f"{url.host} sent an error page or a broken answer, and no places. Try later, or "
            "check CICERONE_OVERPASS_URL."
        ) from None
    if "error" in answer.remark:
        raise Unavailable("Overpass ran out of time or memory. Try later, or a smaller place.")


def _query(place: Place) -> str:
    if place.osm_type in ("relation", "way"):
        start, within = f"{place.osm_type}({place.osm_id});map_to_area->.town;", "area.town"
    else:
        start, within = "", f"around:{RADIUS_METRES},{place.lat},{place.lon}"
    named = (f'["{tag}"~"^({kinds})$"]["name"]' for tag, kinds in PLACES.items())
    parts = "".join(f"nwr{filters}({within});" for filters in (*named, *SERVICES))
    return f"[out:json][timeout:{QUERY_SECONDS}];{start}({parts});out center;"
