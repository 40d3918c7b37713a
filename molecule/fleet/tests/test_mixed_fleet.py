import json
import re
from urllib.parse import unquote

import pytest
import testinfra

from simulator import podman
from simulator.board import KEY, SSH_OPTIONS
from simulator.fleets.mixed_fleet import FOLDER, HOSTS, JETSONS, ORIGIN


@pytest.mark.parametrize(("name", "version"), zip(JETSONS, ("2.1.0a0", "2.5.0a0", "2.5.0a0"), strict=True))
def test_the_good_boards_finish(name, version):
    options = {"ssh_identity_file": str(KEY), "ssh_extra_args": " ".join(SSH_OPTIONS), "controlpersist": 0}
    host = testinfra.get_host(f"ssh://jetson@{HOSTS[name]['ansible_host']}", **options)
    assert host.check_output("python -c 'import torch, torchvision; print(torch.__version__)'").startswith(version)


def test_the_report_lists_every_host():
    boards = json.loads((FOLDER / "report/report.json").read_text())["boards"]
    assert {board["name"]: board["status"] for board in boards} == {
        **dict.fromkeys(JETSONS, "passed"),
        "raspberry": "failed",
        "switched-off": "unreachable",
    }


def test_the_origin_was_asked_for_each_file_once():
    asked = re.findall(r'"GET /(\S+) ', podman("logs", ORIGIN.container).stderr)
    served = [str(path.relative_to(FOLDER / "origin")) for path in (FOLDER / "origin").rglob("*") if path.is_file()]
    assert len(served) == 5
    assert sorted(map(unquote, asked)) == sorted(served)
