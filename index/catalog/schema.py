"""Creates a catalog's tables, or migrates those of an earlier release."""

import secrets
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, select

from index.catalog.tables import counters, metadata
from tussah_core.errors import TussahError

if TYPE_CHECKING:
    from alembic.config import Config

# The newest migration. Naming it here spares every command the import of Alembic.
HEAD = "0009"

_version = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


def version_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table(_version.name):
        return None
    version: str | None = connection.scalar(select(_version.c.version_num))
    return version


def bring_up_to_date(connection: Connection) -> None:
    version = version_of(connection)
    if version is None:
        metadata.create_all(connection)
        _version.create(connection)
        connection.execute(_version.insert().values(version_num=HEAD))
        first = {"records": 0, "pages": 0, "rewrites": 0, "identity": new_identity()}
        connection.execute(counters.insert(), [{"name": k, "value": v} for k, v in first.items()])
    elif version > HEAD:
        raise TussahError("home.newer_catalog")
    elif version < HEAD:
        from alembic import command

        command.upgrade(alembic_config(connection), "head")


def new_identity() -> int:
    return secrets.randbits(62)


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    return config
