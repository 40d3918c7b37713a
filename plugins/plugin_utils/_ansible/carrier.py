"""Puts and fetches a file through Ansible's connection."""

from pathlib import Path
from typing import Any

from . import ssh_stream


def put(connection: Any, local: Path, remote: str, python: str | None = None) -> None:
    if connection.transport == "ssh":
        ssh_stream.put(connection, local, remote, python)
    else:
        connection.put_file(str(local), remote)


def fetch(connection: Any, remote: str, local: Path) -> None:
    if connection.transport == "ssh":
        ssh_stream.fetch(connection, remote, local)
    else:
        connection.fetch_file(remote, str(local))
