"""jetson-stats in an environment of root's. It is only unpacked: its own installer would write all over the system."""

import glob
import hashlib
import os
import shutil
import time
from typing import Optional

from .._base.changes import ABSENT, CODE, RECORD, Changes, read_text, write_atomically
from .._base.errors import Refusal, last_lines
from .._base.hashes import file_sha256
from .._base.root import Root
from .._formats.archives import members
from .._model.places import Need
from .._model.system import Jtop
from .._process.account import Account
from .._process.child import run_command
from .filesystems import refuse_unmounted
from .groups import ensure_group
from .shell import MANAGED
from .staging import Staging
from .units import Unit

HOME, SOCKET, GROUP = "/usr/local/lib/edgeml-jetson-jtop", "/run/jtop.sock", "jtop"
SERVICE = Unit("jtop.service")
PROGRAMS = {"/usr/local/bin/jtop": "jtop.__main__", "/usr/local/bin/jetson_release": "jtop.jetson_release"}
_PYTHON, _SEAL = "/usr/bin/python3", f"{HOME}/seal"
_START_SECONDS = 90
_PROGRAM = f"#!{HOME}/bin/python -I\n{MANAGED}from {{module}} import main\n\nmain()\n"
_CLIENT = "from jtop import jtop\nwith jtop() as board:\n    assert board.ok()"
_UNIT = """\
[Unit]
Description=jtop, the service of jetson-stats
After=multi-user.target

[Service]
Environment=JTOP_SERVICE=True
ExecStart=/usr/local/bin/jtop --force
Restart=on-failure
RestartSec=10s
TimeoutStopSec=30s

[Install]
WantedBy=multi-user.target
"""


def owners_own() -> Optional[str]:
    """The sign of a jtop that the owner has installed."""
    places = [*PROGRAMS, SERVICE.path, "/usr/bin/jtop", "/etc/systemd/system/jetson_stats.service"]
    return next((path for path in places if os.path.lexists(path) and MANAGED not in Root().text(path)), None)


def is_serving() -> bool:
    return SERVICE.is_active() and os.path.exists(SOCKET)


def gives_readings() -> bool:
    """The service makes its socket before it first reads the board."""
    return run_command(["timeout", "30", f"{HOME}/bin/python", "-IBc", _CLIENT]).status == 0


def _seal(wanted: Jtop) -> str:
    """Of what was asked for, the Python under it and every file, so that any loss shows."""
    paths = sorted(glob.glob(f"{HOME}/lib/**/*.py", recursive=True)) + glob.glob(f"{HOME}/pyvenv.cfg")
    parts = [*(str(file.sha256) for file in wanted.files), os.path.realpath(f"{HOME}/bin/python"), *paths]
    return hashlib.sha256("\n".join([*parts, *map(file_sha256, paths)]).encode()).hexdigest()


def _unpack(archive: str, is_wheel: bool, site_packages: str) -> None:
    for member in members(archive):
        name = member.name if is_wheel else member.name.partition("/")[2]
        if member.link is None and (".data/" not in name if is_wheel else name.startswith("jtop/")):
            os.makedirs(os.path.dirname(os.path.join(site_packages, name)), exist_ok=True)
            with open(os.path.join(site_packages, name), "wb") as file:
                shutil.copyfileobj(member.open(), file)


def _install(wanted: Jtop, staging: Staging) -> None:
    """It sees the system's packages, since Thor's power readings come through one of NVIDIA's."""
    SERVICE.stop()
    shutil.rmtree(HOME, ignore_errors=True)
    made = run_command([_PYTHON, "-I", "-m", "venv", "--without-pip", "--system-site-packages", HOME])
    if made.status:
        raise Refusal(f"{_PYTHON} cannot make an environment for jtop:\n{last_lines(made.output)}\nPut that right.")
    (site_packages,) = glob.glob(f"{HOME}/lib/python3*/site-packages")
    for file in wanted.files:
        with staging.for_root(file) as archive:
            _unpack(archive, file.filename.endswith(".whl"), site_packages)
    os.sync()
    write_atomically(_SEAL, _seal(wanted))


def _start() -> None:
    SERVICE.stop()
    if os.path.lexists(SOCKET):
        os.unlink(SOCKET)
    SERVICE.start()
    deadline = time.monotonic() + _START_SECONDS
    while not (is_serving() and gives_readings()):
        if not SERVICE.is_active() or time.monotonic() > deadline:
            raise Refusal(
                f"jtop's service does not start on this board:\n{SERVICE.last_words()}\nPut that right, or set "
                "jetson_jtop_enabled: false and run 'sudo systemctl disable --now jtop'."
            )
        time.sleep(0.3)


def converge_jtop(wanted: Jtop, login: str, is_sent: bool, changes: Changes) -> Optional[Need]:
    """Where the files are needed and not yet sent, this only says where to send them."""
    staging, names = Staging(wanted.staging), [file.filename for file in wanted.files]
    is_whole = read_text(_SEAL) == _seal(wanted)
    if not (is_whole or changes.check_mode or is_sent):
        refuse_unmounted(wanted.staging)
        return Need(wanted.files, staging.inbox, staging.open(Account(login), Account(login)))
    found = "other files" if os.path.exists(HOME) else ABSENT
    if not is_whole and changes.begin(f"install {names[0]} in {HOME}", "jtop", names[0], found):
        _install(wanted, staging)
        staging.close()
    elif is_whole and os.path.exists(staging.folder) and changes.begin_removal(staging.folder, RECORD):
        staging.close()
    ensure_group(GROUP, changes)
    for path, module in PROGRAMS.items():
        changes.write(path, _PROGRAM.format(module=module), mode=0o755, kind=CODE)
    is_new = SERVICE.write(_UNIT, changes)
    SERVICE.enable(changes)
    state = "not serving" if is_whole and not is_new else "not running the planned files"
    if (is_new or not is_whole or not is_serving()) and changes.begin(
        f"start {SERVICE.name}", SERVICE.name, "running", state
    ):
        _start()
    return None
