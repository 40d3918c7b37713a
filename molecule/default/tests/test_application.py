"""One requirements file, and each JetPack's own builds."""

import json
import os

import pytest

from simulator import PROJECT, run
from simulator.__main__ import FOLDER, start_board
from simulator.board import Board
from simulator.downloads.interpreter import private_python
from simulator.offline import cut_off, offline_play
from simulator.plays import VENV

MODULES = "torchaudio, onnxruntime, tensorrt, cv2, ultralytics"
VERSIONS = f"{VENV}/bin/python -c 'import {MODULES}; print(*(each.__version__ for each in ({MODULES})))' | tail -1"
BUILDS = {"xavier": "2.1.0 1.16.0 8.5.2 4.5.4 8.4.190", "orin": "2.5.0 1.23.0 10.3.0 4.8.0 8.4.190"}


def test_each_board_has_its_own_builds(jetson, expected):
    assert jetson.check_output(VERSIONS) == BUILDS[expected.name]
    report = json.loads((FOLDER / "report/report.json").read_text())
    (checks,) = (board["checks"] for board in report["boards"] if board["name"] == expected.name)
    passed = {check["name"] for check in checks if check["status"] == "passed"}
    assert {"gpu_code_torchaudio", "gpu_code_onnxruntime", "cuda_build_onnxruntime", "import_ultralytics"} <= passed


@pytest.fixture(scope="module")
def bundle(tmp_path_factory, requirements):
    folder = tmp_path_factory.mktemp("bundle")
    variables = json.dumps({**requirements, "jetson_bundle_dir": str(folder)})
    run("ansible-playbook", "bundle.yml", "-i", "inventories/simulated", "-e", variables, cwd=PROJECT, input="")
    return folder


def test_a_fresh_board_gets_the_same_from_a_bundle_with_no_network(bundle, requirements, expected, tmp_path):
    variables = {
        **requirements,
        "jetson_pytorch_wheels": json.loads((FOLDER / "wheels.json").read_text()),
        "jetson_bootstrap_python": private_python(),
        "jetson_offline": True,
        "jetson_cache_dir": str(bundle),
        "jetson_report_dir": str(tmp_path),
    }
    with Board() as field:
        pid = cut_off(start_board(field, expected.name))
        offline_play("site.yml", field, pid, variables, core=os.environ.get("CORE", "dev")).succeeded()
        assert field.root(VERSIONS).stdout.strip() == BUILDS[expected.name]
