"""The steps docker, jtop and power on a simulated board, with no Ansible between."""

from pathlib import Path

from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.examiner import verify
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.planning import ensure_plan
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.steps import run_step

from tests.support.direct_board import DirectBoard

DRIVE = "/mnt/nvme"
DATA = f"{DRIVE}/jetson/docker"
# Docker's own files change by themselves.
SETTINGS = (
    "find /etc /usr/local /var/lib/*jetson* /var/lib/nvpmodel /mnt -printf '%p %m %u %s %T@ %l\n' 2>/dev/null; true"
)


def add_drive(machine, mebibytes=1024, mount=DRIVE):
    disk = machine.add_disk(mebibytes).path
    machine.root(
        f"mkfs.ext4 -q {disk}; mkdir -p {mount}; echo '{disk} {mount} ext4 nofail 0 0' >> /etc/fstab; mount {mount}"
    )


def load(machine, source, name="small"):
    machine.write({"/srv/image.tar": Path(source.removeprefix("docker-archive:")).read_bytes()})
    machine.root(f"docker tag $(docker load -qi /srv/image.tar | sed 's/.* //') {name}; rm /srv/image.tar")


def step(machine, name, **variables):
    board = DirectBoard(machine, playbook=None, **variables)
    ensure_plan(board)
    run_step(board, name)
    return board


def verdicts(machine, **variables):
    """Each check's status and reason, by its name."""
    board = DirectBoard(machine, playbook="verify", jetson_verify_require_gpu=False, **variables)
    verify(board)
    return {check["name"]: (check["status"], check["reason"]) for check in board.record.examined["checks"]}


def settings_of(machine):
    return machine.root(SETTINGS).stdout
