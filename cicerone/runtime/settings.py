"""Settings that the server, the worker and the commands share, read from `CICERONE_*`."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from cicerone.errors import Invalid

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_DATABASE_URL = r"(postgres|postgresql|postgresql\+psycopg)://|sqlite:///."


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CICERONE_", env_ignore_empty=True)

    url: str = "http://127.0.0.1:8000"
    admin_token: str | None = None
    database_url: str | None = None
    data_dir: Path = Path("cicerone-data")
    log_level: Literal["info", "warning", "error"] | None = None
    """`info` has a line for each request, and is the default except on a terminal."""
    worker_timeout: Annotated[float, Field(ge=0.5, le=3600)] = 6
    """After this many seconds without a sign of life from a worker, its job is given to another."""

    @classmethod
    def read(cls, url: str | None = None) -> Self:
        try:
            return cls(url=url) if url else cls()
        except ValidationError as error:
            first = error.errors()[0]
            message = first["msg"].removeprefix("Value error, ")
            raise Invalid(f"CICERONE_{str(first['loc'][0]).upper()}: {message}.") from None

    @field_validator("url")
    @classmethod
    def _is_http(cls, url: str) -> str:
        address = urlsplit(url)
        if address.scheme not in ("http", "https") or not address.hostname or address.port == 0:
            raise ValueError("give a whole address, such as http://127.0.0.1:8000")
        return url

    @field_validator("admin_token")
    @classmethod
    def _fits_a_header(cls, token: str | None) -> str | None:
        token = token and token.strip()
        if token and not (token.isascii() and token.isprintable()):
            raise ValueError("use printable ASCII characters only")
        return token or None

    @field_validator("database_url")
    @classmethod
    def _is_supported(cls, url: str | None) -> str | None:
        if url and (":memory:" in url or not re.match(_DATABASE_URL, url)):
            raise ValueError("use postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE")
        return url

    @property
    def database(self) -> str:
        if self.database_url is None:
            return f"sqlite:///{self.data_dir.resolve() / 'cicerone.db'}"
        scheme, _, rest = self.database_url.partition("://")
        postgres = scheme in ("postgres", "postgresql")
        return f"postgresql+psycopg://{rest}" if postgres else self.database_url

    @property
    def jobs_database(self) -> str:
        """DBOS shares a PostgreSQL database, but needs a SQLite file of its own."""
        if not self.database.startswith("sqlite"):
            return self.database
        return f"{self.database.removesuffix('.db')}-jobs.db"

    @property
    def token_file(self) -> Path:
        return self.data_dir / "admin-token"

    def ensure_token(self) -> str:
        """The operator's token, made on first use where none is set."""
        if self.admin_token:
            return self.admin_token
        if not self.token_file.exists():
            draft = self.data_dir / f".token-{os.getpid()}"
            draft.touch(mode=0o600)
            draft.write_text(secrets.token_hex(24))
            # A link appears whole or not at all, so servers that start together agree.
            with suppress(FileExistsError):
                self.token_file.hardlink_to(draft)
            draft.unlink()
        if token := self.token_file.read_text().strip():
            return token
        raise Invalid(f"{self.token_file} is empty. Delete it, and a new token will be made.")

    def for_local_server(self) -> "Settings":
        """Fill in the data folder and token of a server on this machine."""
        address = urlsplit(self.url)
        if address.hostname not in LOOPBACK:
            return self
        found = self.model_copy()
        signpost = _signpost(address.port or 80)
        if "data_dir" not in self.model_fields_set and signpost.is_file():
            found.data_dir = Path(signpost.read_text())
        if found.admin_token is None and os.access(found.token_file, os.R_OK):
            found.admin_token = found.token_file.read_text().strip()
        return found

    @contextmanager
    def signposted(self, port: int) -> Iterator[None]:
        """While a server runs, tell commands started in any folder where its data folder is."""
        signpost = _signpost(port)
        with suppress(OSError):  # a service account may have no home
            signpost.parent.mkdir(parents=True, exist_ok=True)
            signpost.write_text(str(self.data_dir.resolve()))
        try:
            yield
        finally:
            with suppress(OSError):
                signpost.unlink()


def _signpost(port: int) -> Path:
    return Path.home() / ".cicerone" / f"port-{port}"
