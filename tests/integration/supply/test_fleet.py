"""Work is done once per kind of board, and a run that is cut off can be run again."""

import pytest

from simulator.plays import VENV, broken_requirements, play, reach
from simulator.stand_ins.wheels import pair_entry

NO_INDEX = {"/etc/pip.conf": "[global]\nno-index = true\n"}
# Kills pip at the moment that it opens a certain file for writing.
CUT = """
import os, sys
def cut(event, arguments):
    if event == "open" and str(arguments[0]).endswith(open_name) and "w" in str(arguments[1]):
        os.unlink("/run/cut/at")
        os.kill(os.getpid(), 9)
if os.path.exists("/run/cut/at") and "install" in sys.orig_argv:
    open_name = open("/run/cut/at").read()
    sys.addaudithook(lambda *event: os.path.exists("/run/cut/at") and cut(*event))
"""


def test_files_are_fetched_and_dependencies_resolved_once(start, tmp_path, origin):
    entry = pair_entry(tmp_path, "3.10", cuda=None)
    for name in ("torch", "torchvision"):
        entry[name] = {"url": entry[name]["path"].replace(str(tmp_path), origin.url)}
    variables = {"jetson_pytorch_wheels": [entry], "jetson_cache_dir": str(tmp_path / "store")}

    first = play("site.yml", {name: reach(start("orin"), **variables) for name in "ab"}).succeeded()
    late = start("orin")
    late.write(NO_INDEX)
    second = play("site.yml", {"late": reach(late, **variables)}).succeeded()

    assert [outcome.text.count("Resolving the Python dependencies") for outcome in (first, second)] == [1, 0]
    assert len(origin.requests) == len(set(origin.requests)) == 2
    assert f"late: {VENV}/bin/python as jetson: torch ok, torchvision ok, numpy ok" in second.text


@pytest.mark.slow
def test_apt_is_simulated_once_also_during_a_long_download(start, tmp_path, origin):
    board, entry = start("orin"), pair_entry(tmp_path, "3.10", cuda=None)
    entry["torch"] = {"url": entry["torch"]["path"].replace(str(tmp_path), origin.url)}

    def preflight(package):
        origin.faults.append("stall")
        variables = {"jetson_pytorch_wheels": [{**entry, "apt": [package]}], "jetson_download_timeout": 3}
        hosts = {"board": reach(board, jetson_cache_dir=str(tmp_path / package), **variables)}
        return play("site.yml", hosts, "--tags=preflight")

    cleared = preflight("less").succeeded()
    assert cleared.result_of("Add up the space")["apt"]["packages"] == ["less"]
    assert "Simulate the apt installs" in [data["task"] for data in cleared.results("runner_on_skipped")]
    assert "do not offer no-such-package" in preflight("no-such-package").failures["board"]


@pytest.mark.slow
def test_pip_killed_at_each_stage_is_finished_by_a_rerun(start, tmp_path):
    board = start("orin")
    board.write({"/opt/python/lib/python3.10/site-packages/sitecustomize.py": CUT})
    old, new = (pair_entry(tmp_path / version, "3.10", version, None) for version in ("2.3.0", "2.4.0"))
    hosts = {"board": reach(board, jetson_pytorch_wheels=[old, new])}

    def cut_at(name):
        board.root(f"mkdir -p -m 777 /run/cut; printf %s {name} > /run/cut/at")
        assert "pip could not install" in play("site.yml", hosts).failures["board"]

    for name in ("pip/_internal/main.py", "torch/version.py", "numpy/version.py"):
        cut_at(name)
    play("site.yml", hosts).succeeded()
    hosts["board"]["jetson_pytorch_version"] = "2.4.0"
    cut_at("torch/version.py")

    assert "2.4.0 0.18.0 skipped ok" in play("site.yml", hosts).succeeded().text
    assert broken_requirements(board) == []
    assert board.ssh(f"ls {VENV}/lib/*/site-packages | grep -e '^~' -e '^torch-'").stdout == "torch-2.4.0.dist-info\n"
