"""Files through ssh's own input and output.

Whatever a login prints breaks sftp and scp. Ansible then falls back on a pipe, which holds the whole file in memory,
and takes what was printed for a part of a fetched file.
"""

import os
import re
import shlex
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import Refusal, last_lines

_RECEIVE = 'exec cat >"$0"'
_TRANSMIT = 'size=$(stat -Lc %s -- "$0") && printf "\\nedgeml-jetson file of %s bytes\\n" "$size" && exec cat -- "$0"'
_HEADING = re.compile(rb"edgeml-jetson file of (\d+) bytes\n")
_BLOCK_BYTES = 1 << 20


def _run(connection: Any, script: str, remote: str, redirection: str, local: Path) -> None:
    """As the connection's exec_command does, so with its options, password and retries."""
    connection.host = connection.get_option("host") or connection._play_context.remote_addr
    ssh = connection.get_option("ssh_executable")
    command = connection._build_command(ssh, "ssh", connection.host, shlex.join(["/bin/sh", "-c", script, remote]))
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


def put(connection: Any, local: Path, remote: str) -> None:
    _run(connection, _RECEIVE, remote, "<", local)


def fetch(connection: Any, remote: str, local: Path) -> None:
    _run(connection, _TRANSMIT, remote, ">", local)
    _unwrap(local)
