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
from simulator.loops import DiskBoard
from tests.support.direct_board import CutOff, DirectBoard
from tests.support.installed import entries_in, offer

WITH_DISKS = ("nvme", "swap")  # They share a worker, since every container sees all of the kernel's swap.
pytestmark = pytest.mark.parametrize(
    "step",
    [pytest.param(name, marks=pytest.mark.xdist_group("disks" if name in WITH_DISKS else "steps")) for name in STEPS],
)
QUICK_KILLS = 3
# With their owners and modes. The rest of the disk has logs, clocks and the like.
FILES = r"""
cat /etc/fstab; grep /mnt /proc/mounts /proc/swaps | cut -d' ' -f1-3; id jetson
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


# For the steps that do nothing unasked.
WISHES = {"nvme": _drive, "swap": _swap_file, "magma": _compiled_magma}


def run(machine, variables, step, **options):
    """Preflight and one step, as its role has them."""
    board = DirectBoard(machine, playbook=None, **variables, **options)
    ensure_plan(board)
    for stage in STAGES.values():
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
            machine.start("orin", saved_image=image)
            yield machine, {**variables, **(WISHES[step](machine, variables) if step in WISHES else {})}

    return start


def without_devices(lines):
    return {re.sub(r"loop\d+|UUID=\S+", "the disk", line) for line in lines}


def files_of(machine):
    return without_devices(machine.root(FILES, check=False).stdout.splitlines())


def test_the_prediction_is_the_change_and_a_second_run_is_empty(fresh_board, step):
    with fresh_board() as (machine, variables):
        before = files_of(machine)
        predicted = run(machine, variables, step, check_mode=True).changes
        assert files_of(machine) == before

        made = run(machine, variables, step).changes
        assert made
        assert set(predicted) == set(made)
        after = files_of(machine)
        assert after != before

        assert run(machine, variables, step, check_mode=True).changes == []
        assert run(machine, variables, step).changes == []
        assert files_of(machine) == after


@pytest.mark.parametrize("kills", [QUICK_KILLS, pytest.param(None, marks=pytest.mark.slow, id="all")])
def test_one_run_mends_a_kill_at_any_point(fresh_board, step, kills):
    with fresh_board() as (machine, variables):
        count, whole = run(machine, variables, step).things_done, files_of(machine)
    assert count
    spread = sorted({1 + (count - 1) * part // (kills + 1) for part in range(1, kills + 1)}) if kills else None
    for point in spread or range(1, count + 1):
        with fresh_board() as (machine, variables):
            with pytest.raises(CutOff):
                run(machine, variables, step, cut_at=point)
            run(machine, variables, step)
            assert files_of(machine) == whole, f"killed at {point} of {count}"
            assert run(machine, variables, step).changes == [], f"killed at {point} of {count}"
