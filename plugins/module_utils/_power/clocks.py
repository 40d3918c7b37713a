"""Holds the clocks at the highest of the power mode, from every boot."""

import contextlib
import os
from typing import Iterator, Optional

from .._base.changes import Changes
from .._base.errors import Refusal
from .._process.tools import find_tool, run_tool
from .._system import ledger
from .._system.units import Unit

UNIT = Unit("edgeml-jetson-clocks.service")
# --store asks a question if its file exists. systemd empties this folder whenever the unit stops.
_TEXT = """\
[Unit]
Description=Hold the Jetson's clocks at their highest
After=nvpmodel.service nvpower.service nvfancontrol.service

[Service]
Type=oneshot
RemainAfterExit=yes
RuntimeDirectory=edgeml-jetson-clocks
ExecStartPre={program} --store /run/edgeml-jetson-clocks/before
ExecStart={program}
ExecStop={program} --restore /run/edgeml-jetson-clocks/before

[Install]
WantedBy=multi-user.target
"""


def program() -> str:
    path = find_tool("jetson_clocks")
    if path is None:
        raise Refusal("The board has no jetson_clocks, which comes with L4T. Leave jetson_power_clocks unset for it.")
    return os.path.realpath(path)


def are_held() -> bool:
    return UNIT.is_active() and UNIT.starts_at_boot()


@contextlib.contextmanager
def released() -> Iterator[None]:
    """They are held at the limits of one mode, and so must be let go for a change to another."""
    was_held = UNIT.is_active()
    if was_held:
        UNIT.stop()
    try:
        yield
    finally:
        if was_held:
            UNIT.start()


def converge_clocks(wanted: Optional[bool], changes: Changes) -> None:
    if wanted:
        UNIT.write(_TEXT.format(program=program()), changes)
        UNIT.enable(changes)
        if not UNIT.is_active() and changes.begin("hold the clocks at their highest", "the clocks", "held", "not held"):
            UNIT.start()
    elif wanted is not None and os.path.exists(UNIT.path):
        if changes.begin("let the clocks follow the load again", "the clocks", "not held", "held"):
            run_tool("systemctl", "disable", "--now", UNIT.name)
        UNIT.write(None, changes)
        ledger.forget(f"enabled {UNIT.name}", changes)
