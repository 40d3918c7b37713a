"""What every step promises. A new step is tested here as soon as it is in the table."""

import contextlib
import re
import shutil
import uuid
from pathlib import Path

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.hashes import file_sha256
from ansible_collections.edgeml.jetson.plugins.module_utils._steps.table import STEPS
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.planning import ensure_plan
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.preflight import STAGES
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.steps import run_step

from simulator import podman, write_tree
from simulator.dockers import start_with_docker
from simulator.loops import DiskBoard
from simulator.stand_ins.system import add_firmware_tables, add_power_tools
from tests.support.contents import is_listed
from tests.support.direct_board import CutOff, DirectBoard, uninstall
from tests.support.installed import entries_in, offer
from tests.support.services import add_drive

WITH_DISKS = ("nvme", "swap")  # They share a worker, since every container sees all of the kernel's swap.
pytestmark = pytest.mark.parametrize(
    "step",
    [pytest.param(name, marks=pytest.mark.xdist_group("disks" if name in WITH_DISKS else "steps")) for name in STEPS],
)
QUICK_KILLS = 3
# With their owners and modes, and the swap files in use that this board has. The rest has logs and the like.
FILES = r"""
cat /etc/fstab; grep /mnt /proc/mounts | cut -d' ' -f1-3; id jetson
ls -d $(cut -d' ' -f1 /proc/swaps | grep /mnt) /
find /etc /opt/jetson /usr/local /var/lib/*jetson* /mnt -name __pycache__ -prune -o -printf '%p %m %u %l\n'
"""


def _drive(machine, _):
    return {"jetson_nvme_device": machine.add_disk(2048).path}


def _swap_file(machine, _):
    disk = machine.add_disk(2048).path
    machine.root(f"mkfs.ext4 -q {disk}; mkdir /mnt/a; mount {disk} /mnt/a")
    return {"jetson_swap_size": "16M", "jetson_swap_path": "/mnt/a/swapfile"}


def _compiled_magma(machine, variables):
    """The store gets a stand-in for the result of the build."""
    folder = Path(variables["jetson_cache_dir"]).parent
    source = {"name": "magma", "version": "2.9.0", "path": str(folder / "magma.tar")}
    wishes = {"jetson_magma_enabled": True, "jetson_build_sources": [source]}
    board = DirectBoard(machine, **variables, **wishes)
    ensure_plan(board)
    for line in board.record.builds:
        archive = Path(shutil.copy(folder / "magma.tar", folder / "built.tar"))
        record = {"filename": archive.name, "sha256": file_sha256(str(archive)), "cautions": []}
        board.settings.store().add_built(line.key, archive, record)
    return wishes


def _docker_on_a_drive(machine, _):
    add_drive(machine)
    return {"jetson_docker_enabled": True}


def _jtop(machine, _):
    add_firmware_tables(machine)
    return {"jetson_jtop_enabled": True}


def _power(machine, _):
    add_power_tools(machine)
    return {
        "jetson_power_mode": "max",
        "jetson_power_clocks": True,
        "jetson_power_fan": "cool",
        "jetson_power_desktop": False,
    }


# For the steps that do nothing unasked.
WISHES = {"nvme": _drive, "swap": _swap_file, "magma": _compiled_magma}
WISHES |= {"docker": _docker_on_a_drive, "jtop": _jtop, "power": _power}


def run(machine, variables, step, **options):
    """Preflight and one step, as its role has them."""
    board = DirectBoard(machine, playbook=None, **variables, **options)
    ensure_plan(board)
    for stage in [] if STEPS[step].vet else STAGES.values():
        stage(board)
    run_step(board, step)
    return board


@pytest.fixture(scope="module")
def _saved(tmp_path_factory):
    """An Orin that has what the steps take from apt, which has its own tests."""
    folder, image = tmp_path_factory.mktemp("steps"), f"localhost/edgeml-jetson-steps:{uuid.uuid4().hex[:8]}"
    variables = {"jetson_pytorch_wheels": entries_in(folder), "jetson_cache_dir": str(folder / "store")}
    variables.update(jetson_swap_size=0, jetson_verify_require_gpu=False, jetson_verify_checks=["import_torch"])
    magma = write_tree(folder / "magma", {"lib/libmagma.so": "library", "include/magma_v2.h": "header"})
    shutil.make_archive(magma, "tar", magma)
    try:
        with DiskBoard() as machine:
            offer(machine.start("orin"), folder / "index")
            board = DirectBoard(machine, **variables, **_compiled_magma(machine, variables))
            ensure_plan(board)
            for name in STEPS:
                run_step(board, name, part="apt")
            podman("commit", machine.container, image)
            run(machine, variables, "pytorch")  # Fills the store, so that every later run does the same things.
        yield image, variables
    finally:
        podman("rmi", "--ignore", "--force", image)


@pytest.fixture
def fresh_board(_saved, step):
    image, variables = _saved

    @contextlib.contextmanager
    def start():
        with DiskBoard() as machine:
            start_with_docker(machine) if step == "docker" else machine.start("orin", saved_image=image)
            yield machine, {**variables, **(WISHES[step](machine, variables) if step in WISHES else {})}

    return start


def without_devices(lines):
    return {re.sub(r"loop\d+|UUID=\S+", "the disk", line) for line in lines}


def files_of(machine):
    return without_devices(machine.root(FILES, check=False).stdout.splitlines())


def unexplained(lines, left):
    """The ledger goes only with the last step, and the group tools keep a copy of what they replace."""
    paths = [*left, "/var/lib/edgeml-jetson", "/etc/group-", "/etc/gshadow-"]
    return {line for line in lines if not any(is_listed(word, paths) for word in line.split())}


def points_to_kill_at(count, kills):
    assert count
    return (
        sorted({1 + (count - 1) * part // (kills + 1) for part in range(1, kills + 1)})
        if kills
        else range(1, count + 1)
    )


def test_the_prediction_is_the_change_a_second_run_is_empty_and_it_can_be_taken_back(fresh_board, step):
    with fresh_board() as (machine, variables):
        before = files_of(machine)
        predicted = run(machine, variables, step, check_mode=True).listed
        assert files_of(machine) == before

        made = run(machine, variables, step).listed
        assert made
        assert predicted == made
        after = files_of(machine)
        assert after != before

        assert run(machine, variables, step, check_mode=True).changes == []
        assert run(machine, variables, step).changes == []
        assert files_of(machine) == after

        foreseen = uninstall(machine, step, check_mode=True, **variables)
        assert files_of(machine) == after
        removed = uninstall(machine, step, **variables)
        assert (foreseen.listed, foreseen.left) == (removed.listed, removed.left)
        assert unexplained(before ^ files_of(machine), removed.left) == set()
        assert uninstall(machine, step, **variables).changes == []


@pytest.mark.parametrize("kills", [QUICK_KILLS, pytest.param(None, marks=pytest.mark.slow, id="all")])
def test_one_run_mends_a_kill_at_any_point(fresh_board, step, kills):
    with fresh_board() as (machine, variables):
        count, whole = run(machine, variables, step).things_done, files_of(machine)
    for point in points_to_kill_at(count, kills):
        with fresh_board() as (machine, variables):
            with pytest.raises(CutOff):
                run(machine, variables, step, cut_at=point)
            run(machine, variables, step)
            assert files_of(machine) == whole, f"killed at {point} of {count}"
            assert run(machine, variables, step).changes == [], f"killed at {point} of {count}"


@pytest.mark.parametrize("kills", [1, pytest.param(None, marks=pytest.mark.slow, id="all")])
def test_a_removal_that_was_killed_is_finished_by_the_next(fresh_board, step, kills):
    """On one board, so the step must also come back after each removal."""
    with fresh_board() as (machine, variables):
        run(machine, variables, step)
        count, whole = uninstall(machine, step, **variables).things_done, files_of(machine)
        for point in points_to_kill_at(count, kills) if step != "nvme" else []:  # The drive stays as it is.
            run(machine, variables, step)
            with pytest.raises(CutOff):
                uninstall(machine, step, cut_at=point, **variables)
            uninstall(machine, step, **variables)
            assert files_of(machine) == whole, f"killed at {point} of {count}"
        assert uninstall(machine, step, **variables).changes == []
