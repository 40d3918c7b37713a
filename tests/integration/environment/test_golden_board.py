"""What a run writes to a board, and its report."""

import json
import re

from simulator.plays import VENV
from tests.support.goldens import assert_golden
from tests.support.installed import SITE

pytest_plugins = ["tests.support.installed"]

WRITTEN = (
    "/etc/jetson /etc/profile.d/*jetson* /etc/ld.so.conf.d/*edgeml* /etc/ansible/facts.d /usr/local/share/jupyter "
    f"/var/lib/edgeml-jetson/environments {VENV}/pip.conf {VENV}/jetson/*.* {SITE}/*jetson*.p[ty]*"
)
OF_THE_HOST = ("free_space", "disk_swap")


def _lasting(text):
    """Without what differs between two runs: the stand-in wheels' hashes, and what the index has newest."""
    text = re.sub(r"\b[0-9a-f]{64}\b", "HASH", text)
    text = re.sub(r"\b3\.10\.\d+", "3.10.PATCH", text)
    text = re.sub(r"(?<=RECORD\', )\d+", "CHECKSUM", text)
    return re.sub(r'("(?:packaging|pillow|setuptools|typing-extensions)": {[^}]*"version": )"[^"]*"', r"\1NEWEST", text)


def test_the_written_files_and_the_report(owner, tmp_path):
    owner.site(packages=["rover_arm"]).succeeded()
    paths = owner.board.root(f"find {WRITTEN} -type f 2>/dev/null || true").stdout.split()
    found = {path: _lasting(owner.board.root(f"stat -c '%U %a' {path}; cat {path}").stdout) for path in paths}
    report = json.loads((tmp_path / "report.json").read_text())
    (board,) = report["boards"]
    found["report"] = {"keys": sorted(report), "board": sorted(board), "check": sorted(board["checks"][0])}
    checks = [check for check in board["checks"] if check["name"] not in OF_THE_HOST]
    found["checks"] = [f"{check['name']} {check['status']}" for check in checks]
    assert_golden("board", found, tmp_path)
