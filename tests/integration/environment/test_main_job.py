"""The exact command of the README, with a real torch and a sudo that asks for a password."""

import inspect
import json

import pexpect
from ansible_collections.edgeml.jetson.plugins.module_utils._process.probes import torch_product

from simulator.demo import COMMAND, SHOW, owners_checkout
from simulator.images import SUDO_PASSWORD


def test_a_file_of_addresses_and_one_command(start, tmp_path):
    board = start("xavier")
    assert "password is required" in board.ssh("sudo -n true", "owner", check=False).stderr

    with owners_checkout(tmp_path, board, "owner") as place:
        prompts = {"BECOME password": f"{SUDO_PASSWORD}\n"}
        place["env"] = {**place["env"], "TERM": "xterm", "COLUMNS": "80"}
        output, status = pexpect.run(f"{' '.join(COMMAND)} -K", 1500, True, prompts, encoding="utf-8", **place)

    assert status == 0, output
    row = "JetPack: 5.1.2, torch: 1.13.1+cu117, torchvision: 0.14.1+cu117, GPU: skipped"  # Folded, at 80 columns.
    assert f"{board.address}: ok Module: Jetson Xavier NX, {row}" in " ".join(output.split())
    (checked,) = json.loads((tmp_path / "jetson-reports/report.json").read_text())["boards"]
    passed = {check["name"] for check in checked["checks"] if check["status"] == "passed"}
    assert {"matmul_cpu", "training_cpu", "nms_cpu", "mobilenet_cpu", "cuda_on_path"} <= passed
    assert [name for name in passed if name.endswith("_gpu")] == []
    assert board.ssh(SHOW, "owner").stdout.splitlines() == [
        "torch 1.13.1+cu117 for CUDA 11.7 with torchvision 0.14.1+cu117",
        "On the CPU, NMS keeps [0, 2] and the gradient of 3 squared is 6.0",
    ]

    # There is no GPU, so this is as near as the trial of an installed torch comes to a real one.
    board.write({"/tmp/check.py": inspect.getsource(torch_product) + "print(torch_product('cpu')['result'])"})
    assert board.ssh("python /tmp/check.py", "owner").stdout == "passed\n"
