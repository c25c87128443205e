"""Versions of policies in SQL. A stored version never changes."""

import re
import time
from collections.abc import Collection
from datetime import UTC, datetime
from importlib.resources import files
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json

from cicerone.errors import Invalid, NotFound
from cicerone.wire.policies import PolicyInfo, Provenance
from policy_store import file_format
from policy_store.tables import drafts, policies

DEFAULT = "default"
SHIPPED = (DEFAULT, "handcrafted", "eager", "random", "default-masked", "fill-and-close")
DRAFT_PREFIX = "sha256:"
DRAFT_SECONDS = 24 * 3600

_REFERENCE = re.compile(r"([^@]*)(?:@([0-9]{1,9}))?")
_DESCRIPTION = [column for column in policies.c if column.name != "file"]
_LISTED = policies.c.deleted_at.is_(None)
_KEPT = sa.func.length(policies.c.file) > 0


def install_shipped(connection: sa.Connection) -> None:
    """Store the policies that come with this release, as new versions if they have changed."""
    for name in SHIPPED:
        file = files("policy_store").joinpath(f"shipped/{name}.json").read_bytes()
        same = (policies.c.name == name) & (policies.c.checksum == file_format.checksum_of(file))
        if connection.scalar(sa.select(policies.c.version).where(same)) is None:
            _append(connection, name, file)


def check_name(name: str) -> None:
    if name in SHIPPED:
        raise Invalid(
            f"The name {name!r} is kept for a policy that Cicerone ships. Choose another."
        )


def add(connection: sa.Connection, name: str, file: bytes) -> PolicyInfo:
    """Store a name's next version. Storing its newest again changes nothing."""
    check_name(name)
    return _append(connection, name, file)


def _append(connection: sa.Connection, name: str, file: bytes) -> PolicyInfo:
    policy, checksum = file_format.read(file), file_format.checksum_of(file)
    try:
        from_json(file)
    except ValueError as error:
        raise Invalid(f"The policy's provenance is nested too deeply ({error}).") from error
    last = connection.scalar(
        sa.select(sa.func.max(policies.c.version)).where(policies.c.name == name)
    )
    newest = _find(connection, name, _DESCRIPTION)
    if newest is None or newest.checksum != checksum:
        connection.execute(
            policies.insert().values(
                name=name,
                version=(last or 0) + 1,
                kind=policy.kind,
                space=policy.space.name,
                checksum=checksum,
                created_at=time.time(),
                provenance=policy.provenance.model_dump_json(),
                file=file,
            )
        )
        return describe(connection, f"{name}@{(last or 0) + 1}")
    return _info(newest)


def add_draft(connection: sa.Connection, file: bytes) -> str:
    """Keep a policy in training where every server finds it, under its checksum."""
    file_format.read(file)
    checksum, now = file_format.checksum_of(file), time.time()
    outdated = (drafts.c.created_at < now - DRAFT_SECONDS) | (drafts.c.checksum == checksum)
    connection.execute(drafts.delete().where(outdated))
    connection.execute(drafts.insert().values(checksum=checksum, created_at=now, file=file))
    return checksum


def delete(connection: sa.Connection, reference: str) -> None:
    """Unlist a version. Its file stays until `discard_files`, for a dialogue that just drew it."""
    row = _require(connection, reference, _DESCRIPTION)
    connection.execute(policies.update().where(_is(row)).values(deleted_at=time.time()))


def awaiting_discard(connection: sa.Connection, deleted_before: float) -> set[str]:
    query = sa.select(policies.c.name, policies.c.version)
    rows = connection.execute(query.where(policies.c.deleted_at < deleted_before, _KEPT))
    return {f"{row.name}@{row.version}" for row in rows}


def discard_files(connection: sa.Connection, versions: Collection[str]) -> None:
    for version in versions:
        if row := _find(connection, version, _DESCRIPTION, _KEPT):
            connection.execute(policies.update().where(_is(row)).values(file=b"", provenance=""))


def describe(connection: sa.Connection, reference: str) -> PolicyInfo:
    return _info(_require(connection, reference, _DESCRIPTION))


def describe_all(connection: sa.Connection) -> list[PolicyInfo]:
    query = sa.select(*_DESCRIPTION).where(_LISTED).order_by(policies.c.name, policies.c.version)
    return [_info(row) for row in connection.execute(query)]


def resolve(connection: sa.Connection, reference: str) -> str:
    """`name@version` for a reference that may be a bare name."""
    row = _require(connection, reference, [policies.c.name, policies.c.version])
    return f"{row.name}@{row.version}"


def fetch(connection: sa.Connection, reference: str) -> bytes:
    """The file of a draft or a version, even of one that has just been deleted."""
    draft = connection.scalar(sa.select(drafts.c.file).where(drafts.c.checksum == reference))
    among = _KEPT if "@" in reference else _LISTED
    return bytes(draft or _require(connection, reference, [policies.c.file], among).file)


def _is(row: sa.Row[Any]) -> sa.ColumnElement[bool]:
    return sa.and_(policies.c.name == row.name, policies.c.version == row.version)


def _find(
    connection: sa.Connection,
    reference: str,
    columns: list[Any],
    among: sa.ColumnElement[bool] = _LISTED,
) -> sa.Row[Any] | None:
    if (parts := _REFERENCE.fullmatch(reference)) is None:
        return None
    query = sa.select(*columns).where(policies.c.name == parts[1], among)
    if parts[2]:
        query = query.where(policies.c.version == int(parts[2]))
    return connection.execute(query.order_by(policies.c.version.desc()).limit(1)).first()


def _require(
    connection: sa.Connection,
    reference: str,
    columns: list[Any],
    among: sa.ColumnElement[bool] = _LISTED,
) -> sa.Row[Any]:
    if (row := _find(connection, reference, columns, among)) is None:
        raise NotFound(
            f"There is no policy {reference!r}. `cicerone policies list` shows them all."
        )
    return row


def _info(row: sa.Row[Any]) -> PolicyInfo:
    return PolicyInfo(
        policy=f"{row.name}@{row.version}",
        name=row.name,
        version=row.version,
        kind=row.kind,
        space=row.space,
        checksum=row.checksum,
        created_at=datetime.fromtimestamp(row.created_at, UTC),
        provenance=Provenance.model_validate_json(row.provenance),
    )
