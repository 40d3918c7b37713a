"""What the last release made, on a board and on the controller, works under this code with no network."""

import json
import shlex

import pytest

from simulator import PROJECT, run
from simulator.board import SSH_OPTIONS
from simulator.offline import cut_off, offline_play
from simulator.plays import VENV, play, reach
from simulator.stand_ins.wheels import make_wheel, pair_entry
from tests.support.contents import contents, unlisted

RELEASE = "bb061e9"
# For each board: its Python, its CUDA, two torches, and the default that the release did not have.
BOARDS = {
    "xavier": ("3.8", "11.4", ("2.0.0", "2.1.0"), "numpy<1.24"),
    "nano": ("3.6", "10.2", ("1.9.0", "1.10.0"), "scipy==1.5.4"),
}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Runs a playbook of the release, which could not bear a login that prints."""
    folder = tmp_path_factory.mktemp("released")
    run("git", "archive", "--output", folder / "tree.tar", RELEASE, cwd=PROJECT)
    run("tar", "-xf", "tree.tar", cwd=folder)

    def released_play(playbook, board, variables, core):
        host = reach(board, **variables, ansible_ssh_common_args=" ".join(SSH_OPTIONS))
        return play(str(folder / playbook), {"lab": host}, core=core, collections=folder / "collections").succeeded()

    return released_play


@pytest.mark.parametrize("model", ["xavier", pytest.param("nano", marks=pytest.mark.slow)])
def test_a_board_a_store_a_lock_file_and_a_bundle_of_the_release(released, start, tmp_path, model):
    (python, cuda, (older, newer), new_default), core = BOARDS[model], "core-2.16"
    own = make_wheel(tmp_path, "own-1-py3-none-any.whl")
    lab, field = start(model), start(model)
    for board in (lab, field):
        board.root("dpkg --remove libnvinfer8")
    lab.write({f"/srv/{own.name}": own.read_bytes()})
    entries = [pair_entry(tmp_path / version, python, version, cuda) for version in (older, newer)]
    asked = {"jetson_pytorch_wheels": entries, "jetson_pytorch_packages": [f"own @ file:///srv/{own.name}"]}
    asked |= {"jetson_swap_size": 0, "jetson_cache_dir": str(tmp_path / "store")}
    lock = {"jetson_lock_file": str(tmp_path / "jetson.lock")}
    upgraded = {**asked, **lock, "jetson_pytorch_version": newer}
    released("site.yml", lab, asked, core)
    for playbook in ("site.yml", "bundle.yml"):
        updating = {**upgraded, "jetson_lock_update": True, "jetson_bundle_dir": str(tmp_path / "bundle")}
        released(playbook, lab, updating, core)
    locked = (tmp_path / "jetson.lock").read_text()
    files_of_torch = f"find {VENV}/lib/*/site-packages/torch* -type f -not -name '*.pyc' -printf '%p %i\\n' | sort"
    before, pid = lab.root(files_of_torch).stdout, cut_off(lab)

    def works_with(board):
        program = "python3 -c 'import own, torch, torchvision; print(torch.__version__)'"
        return board.root(f"su --login jetson --command {shlex.quote(program)}").stdout.strip()

    left_out = f"Left out, since this run has no way to get them: {new_default}."
    assert left_out in offline_play("site.yml", lab, pid, asked, core=core).succeeded().text
    assert offline_play("site.yml", lab, pid, upgraded, core=core).succeeded().changes == []
    assert (lab.root(files_of_torch).stdout, works_with(lab)) == (before, newer)
    state = json.loads(lab.root(f"cat {VENV}/jetson/state.json").stdout)
    record = json.loads(lab.root("cat /var/lib/edgeml-jetson/environments/pytorch.json").stdout)
    assert (state["format"], "cuda" in state["recipe"]) == (2, False)
    assert [needs["cuda"] for needs in record["needs"].values()] == [cuda]

    if model == "nano":  # Its pip noted no hash for own, so that was installed again, which is the last change.
        offline_play("rollback.yml", lab, pid, asked, core=core).succeeded()
        assert works_with(lab) == newer
        asked["jetson_rollback_earlier"] = True
    said = offline_play("rollback.yml", lab, pid, asked, core=core).succeeded().text
    assert works_with(lab) == older, said

    bundled = {**upgraded, "jetson_offline": True, "jetson_cache_dir": str(tmp_path / "bundle")}
    said = offline_play("site.yml", field, cut_off(field), bundled, core=core).succeeded().text
    assert left_out in said
    assert "imports in the system's Python, and not in" in said
    assert works_with(field) == newer
    assert (tmp_path / "jetson.lock").read_text() == locked


@pytest.mark.slow
def test_a_board_of_the_release_is_uninstalled_and_keeps_what_its_owner_installed_since(released, start, tmp_path):
    entry, own = pair_entry(tmp_path, "3.10", requires=["six"]), make_wheel(tmp_path, "own-1-py3-none-any.whl")
    asked = {"jetson_pytorch_wheels": [entry], "jetson_swap_size": 0, "jetson_l4t_hold": True}
    boards = {"plain": start("orin"), "used": start("orin")}
    fresh = contents(boards["plain"])
    for board in boards.values():
        released("site.yml", board, {**asked, "jetson_cache_dir": str(tmp_path / "store")}, "core-2.16")
    boards["used"].write({f"/srv/{own.name}": own.read_bytes()})
    boards["used"].ssh(f"{VENV}/bin/pip install /srv/{own.name} six==1.15.0")

    said = play("uninstall.yml", {name: reach(board) for name, board in boards.items()}).succeeded().text

    assert "members of video and render, and apt packages such as the CUDA toolkit: an earlier release" in said
    of_apt_and_groups = [
        "/usr",
        "/var/lib/dpkg",
        "/var/lib/apt",
        "/etc/alternatives",
        "/etc/group",
        "/etc/gshadow",
        "/etc/ld.so.cache",
    ]
    difference = contents(boards["plain"]) ^ fresh
    assert [line for line in unlisted(difference, of_apt_and_groups) if "cuda" not in line] == []
    assert [line for line in difference if "jetson" in line.split()[0]] == []
    assert boards["plain"].root("apt-mark showhold").stdout == ""
    listed = boards["used"].ssh(f"{VENV}/bin/pip list --local --format=freeze").stdout.split()
    assert listed == ["own==1", "pip==24.0", "six==1.15.0"]
