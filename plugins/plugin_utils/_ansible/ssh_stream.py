"""Files through ssh's own input and output.

Whatever a login prints breaks sftp and scp. Ansible then falls back on a pipe, which holds the whole file in memory,
and takes what was printed for a part of a fetched file.
"""

import contextlib
import os
import re
import shlex
import tempfile
from collections.abc import Iterable
from concurrent.futures import wait
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import Refusal, last_lines
from ...module_utils._formats import unpacking
from .._store.background import in_background

_RECEIVE = 'exec cat >"$0"'
_UNPACK = 'exec "$1" -I -c "$2" "$0"'
_TRANSMIT = 'size=$(stat -Lc %s -- "$0") && printf "\\nedgeml-jetson file of %s bytes\\n" "$size" && exec cat -- "$0"'
_HEADING = re.compile(rb"edgeml-jetson file of (\d+) bytes\n")
_BLOCK_BYTES = 1 << 20


def _run(connection: Any, script: str, remote: str, redirection: str, local: Path, *more: str) -> None:
    """As the connection's exec_command does, so with its options, password and retries."""
    connection.host = connection.get_option("host") or connection._play_context.remote_addr
    ssh = connection.get_option("ssh_executable")
    words = ["/bin/sh", "-c", script, remote, *more]
    command = connection._build_command(ssh, "ssh", connection.host, shlex.join(words))
    start = command.index(os.fsencode(ssh))  # sshpass may come first.
    command[start:start] = map(os.fsencode, ["/bin/sh", "-c", f'exec "$@" {redirection}"$0"', str(local)])
    status, _, said = connection._run(command, None, sudoable=False)
    if status:
        way = "sent to" if redirection == "<" else "fetched from"
        reason = last_lines(said.decode(errors="replace"), 3) or f"ssh ended with status {status}"
        raise Refusal(f"{remote} could not be {way} the board: {reason}\nPut that right and run again.")


def _unwrap(path: Path) -> None:
    """Leaves only the file itself, without needing room for a second copy."""
    with path.open("r+b") as file:
        heading = next(filter(None, map(_HEADING.fullmatch, file)), None)
        start, size, done = file.tell(), int(heading[1]) if heading else 0, 0
        while block := os.pread(file.fileno(), min(_BLOCK_BYTES, size - done), start + done):
            done += os.pwrite(file.fileno(), block, done)
        file.truncate(done)


def put(connection: Any, local: Path, remote: str, python: str | None = None) -> None:
    """With one of the board's Pythons, the file is a wheel that is unpacked as it arrives."""
    if python:
        _run(connection, _UNPACK, remote, "<", local, python, Path(unpacking.__file__).read_text(encoding="utf-8"))
    else:
        _run(connection, _RECEIVE, remote, "<", local)


def stream(connection: Any, chunks: Iterable[bytes], remote: str, python: str | None) -> None:
    """Through a named pipe, since the connection passes no descriptor on."""
    with tempfile.TemporaryDirectory() as folder:
        os.mkfifo(pipe := Path(folder, "pipe"))
        with in_background(put, connection, pipe, remote, python) as putting:
            descriptor = None
            while descriptor is None and wait([putting], 0.02).not_done:
                with contextlib.suppress(OSError):  # Until ssh has the other end.
                    descriptor = os.open(pipe, os.O_WRONLY | os.O_NONBLOCK)
            pipe.unlink()  # A second try of ssh's would wait at it for ever.
            if descriptor is not None:
                os.set_blocking(descriptor, True)
                with contextlib.suppress(BrokenPipeError), open(descriptor, "wb") as file:
                    file.writelines(chunks)


def fetch(connection: Any, remote: str, local: Path) -> None:
    _run(connection, _TRANSMIT, remote, ">", local)
    _unwrap(local)
