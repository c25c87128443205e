"""Fetches a feed's file.

Whoever has the operator's token need not own the server's network, so only public addresses are
fetched, and the hosts that the server's own settings list.
"""

import asyncio
import hashlib
import ipaddress
import socket
from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path

import httpx

from cicerone.errors import Invalid, TooLarge
from cicerone.wire.towns import MAX_UPLOAD_BYTES

MAX_SECONDS = 120
MAX_REDIRECTS = 5


async def download(address: str, target: Path, trusted_hosts: Collection[str]) -> str:
    """Write the file to `target`, and give its digest. No message repeats more than the host."""
    url = httpx.URL(address)
    agent = {"User-Agent": f"Cicerone/{version('cicerone')} (tourist guide; feed)"}
    try:
        async with asyncio.timeout(MAX_SECONDS):
            for _ in range(MAX_REDIRECTS + 1):
                async with httpx.AsyncClient(headers=agent, timeout=None) as client:
                    request = await _request(client, url, trusted_hosts)
                    response = await client.send(request, stream=True)
                    if not response.has_redirect_location:
                        return await _save(response, url.host, target)
                    url = url.join(response.headers["location"])
    except TimeoutError:
        raise Invalid(f"{url.host} did not send the file within {MAX_SECONDS} s.") from None
    except (httpx.HTTPError, httpx.InvalidURL, socket.gaierror, UnicodeError) as error:
        cause = str(error) or type(error).__name__
        raise Invalid(f"{url.host} can't be reached, or broke off ({cause}).") from None
    raise Invalid(f"{url.host} redirects more than {MAX_REDIRECTS} times. Give the final address.")


def is_public(address: str) -> bool:
    return ipaddress.ip_address(address).is_global


async def _request(
    client: httpx.AsyncClient, url: httpx.URL, trusted_hosts: Collection[str]
) -> httpx.Request:
    """It goes to the very address that was checked, since a second look-up could give another."""
    if url.host in trusted_hosts:
        return client.build_request("GET", url)
    host = url.raw_host.decode()
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    addresses = [str(entry[-1][0]) for entry in found]
    if not all(map(is_public, addresses)):
        raise Invalid(
            f"{url.host} is not a public address. To follow a feed there, add that host to the "
            "server's CICERONE_FEED_HOSTS."
        )
    return client.build_request(
        "GET",
        url.copy_with(host=min(addresses, key=lambda address: ":" in address)),  # IPv4 first
        headers={"Host": url.netloc.decode()},
        extensions={"sni_hostname": host},
    )


async def _save(response: httpx.Response, host: str, target: Path) -> str:
    if response.status_code != 200:
        raise Invalid(f"{host} answered {response.status_code}, not a file. Check the address.")
    digest = hashlib.sha256()
    with target.open("wb") as file:
        async for part in response.aiter_bytes():
            if file.tell() + len(part) > MAX_UPLOAD_BYTES:
                raise TooLarge(f"The file at {host} is over {MAX_UPLOAD_BYTES >> 20} MiB.")
            file.write(part)
            digest.update(part)
    return digest.hexdigest()
