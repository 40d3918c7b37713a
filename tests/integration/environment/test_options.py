"""The variables, and environments other than the default."""

import json
from pathlib import Path

import pytest

from simulator import podman
from simulator.plays import VENV, play, reach, role, show, tasks
from simulator.stand_ins.debs import shared_library
from simulator.stand_ins.wheels import library_archive, make_wheel, pair_entry, torch_wheel

SITE = "/opt/python/lib/python3.10/site-packages"
MAPPED = "import torch; print(open('/proc/self/maps').read())"


def python(board, program, venv=VENV, **options):
    board.write({"/tmp/program.py": program})
    return board.ssh(f'env -i "{venv}/bin/python" /tmp/program.py', **options).stdout.strip()


def roles(*names):
    return [{"hosts": "all", "gather_facts": False, "roles": [f"edgeml.jetson.{name}" for name in names]}]


@pytest.mark.slow
def test_another_user_a_newer_toolkit_extras_and_jupyter(start, tmp_path):
    board = start("orin")
    solver = library_archive(tmp_path, "libcusolver.tar.xz", "libcusolver.so.11")
    entry = pair_entry(tmp_path, "3.10", needs=["libcuda.so.1", "libcudart.so.12", "libcusolver.so.11"])
    extra = make_wheel(tmp_path, "extra-1-py3-none-any.whl", requires=["torch", "opencv-python>=4.6"])
    board.write({f"/srv/{extra.name}": extra.read_bytes()})
    variables = {
        "jetson_user": "robot",
        "jetson_data_dir": "/srv/robot's data/",
        "jetson_cuda_version": "v12.9",
        "jetson_pytorch_wheels": [{**entry, "libraries": [{"path": str(solver)}]}],
        "jetson_pytorch_packages": ["PyYAML", f"extra @ file:///srv/{extra.name}"],
        "jetson_pytorch_jupyter": "yes",
    }
    hosts = {"board": reach(board, **variables)}

    outcome = play("site.yml", hosts).succeeded()

    assert "as robot: torch ok, torchvision ok, numpy ok, yaml ok, extra ok, ipykernel ok" in outcome.text
    assert board.root(f"stat -Lc %U {VENV}; readlink {VENV}").stdout == "robot\n/srv/robot's data/envs/pytorch\n"
    assert (
        board.ssh(f". {VENV}/bin/activate; command -v python; id -Gn", "robot").stdout
        == f"{VENV}/bin/python\nrobot video render\n"
    )
    assert board.ssh("echo $CUDA_HOME; command -v python3").stdout == "/usr/local/cuda-12.9\n/usr/bin/python3\n"
    assert board.root(f"ls {VENV}/lib/python3.10/site-packages/cv2", check=False).returncode != 0

    board.write({"/tmp/mapped.py": MAPPED})
    mapped = board.ssh("python /tmp/mapped.py", "robot").stdout
    assert "/usr/local/cuda-12.9/compat/libcuda.so.1" in mapped
    assert {"jetson/libraries" in line for line in mapped.splitlines() if "libcusolver" in line} == {True}
    assert "12.9/compat" not in board.ssh("env; /sbin/ldconfig -p", "robot").stdout

    kernel_file = "/usr/local/share/jupyter/kernels/jetson-pytorch/kernel.json"
    assert json.loads(board.root(f"cat {kernel_file}").stdout)["env"]["CUDA_HOME"] == "/usr/local/cuda-12.9"
    in_kernel = (
        "from jupyter_client.manager import start_new_kernel\n"
        "manager, client = start_new_kernel(kernel_name='jetson-pytorch')\n"
        "client.execute_interactive('import torch; print(torch.__version__)')\nmanager.shutdown_kernel(now=True)"
    )
    assert python(board, in_kernel, user="robot") == "2.3.0"
    assert play("site.yml", hosts).succeeded().changes == []

    board.root(f"rm -r {VENV}/jetson/libraries")
    hosts["board"].update(jetson_pytorch_jupyter=False, jetson_pytorch_activate=False)
    play("site.yml", hosts).succeeded()
    assert "jetson/libraries" in python(board, MAPPED, user="robot")
    assert board.ssh(f"command -v python3; test ! -e {kernel_file}", "robot").stdout == "/usr/bin/python3\n"


@pytest.mark.slow
def test_a_torch_elsewhere_is_left_alone_and_upgrades_wait_to_be_asked_for(start, tmp_path):
    board = start("orin")
    outside = torch_wheel(tmp_path / "outside", "torch-2.3.0-py3-none-any.whl", None)
    board.write({"/srv/torch.whl": outside.read_bytes()})
    board.root(f"python3 -m zipfile -e /srv/torch.whl {SITE}")
    board.write({f"{SITE}/numpy.py": "import os; os.kill(os.getpid(), 4)"})  # As numpy 1.19.5 does on JetPack 4.
    before = {line for line in board.snapshot() if line.startswith(SITE)}
    old, new = (
        pair_entry(tmp_path / version, "3.10", version, needs=["libcudart.so.12"]) for version in ("2.3.0", "2.4.0")
    )
    del old["cuda"]  # The wheel itself then says which toolkit it needs.
    hosts = {"board": reach(board, jetson_pytorch_wheels=[old])}
    show = "import torch; print(torch.__version__, torch.version.cuda)"

    play(roles("pytorch"), hosts).succeeded()
    assert python(board, show) == "2.3.0 12.6"
    assert board.ssh("echo $CUDA_HOME; command -v python3").stdout == "/usr/local/cuda-12.6\n/usr/bin/python3\n"

    hosts["board"]["jetson_pytorch_wheels"] = [new, old]
    assert play("site.yml", hosts).succeeded().changes == ["Install jetson-doctor"]

    hosts["board"].update(jetson_pytorch_version="v2.4", jetson_pytorch_packages=["pillow<1", "pillow>2"])
    assert "could not fetch the Python dependencies" in play("site.yml", hosts).failures["board"]
    assert python(board, show) == "2.3.0 12.6"

    del hosts["board"]["jetson_pytorch_packages"]
    play("site.yml", hosts).succeeded()
    assert python(board, show) == "2.4.0 12.6"
    assert "torch==2.4.0" in board.root(f"cat {VENV}/jetson/constraints.txt").stdout
    assert {line for line in board.snapshot() if line.startswith(SITE)} == before

    hosts["board"]["jetson_user"] = "robot"
    play("site.yml", hosts).succeeded()
    assert board.root(f"find {VENV}/ ! -type l ! -user robot").stdout == ""


@pytest.mark.slow
def test_the_users_own_environment_and_each_role_alone(start, tmp_path):
    board, venv = start("orin"), "/home/jetson/my env"
    board.ssh(
        f"python3 -m venv --without-pip '{venv}' && printf '# mine\\n[global]\\ntimeout = 99\\n' > '{venv}/pip.conf'"
    )
    variables = {"jetson_pytorch_venv": "~/my env/", "jetson_pytorch_wheels": pair_entry(tmp_path, "3.10", cuda=None)}
    hosts = {"board": reach(board, **variables)}

    play(roles("pytorch"), hosts).succeeded()

    assert python(board, "import torch; print(torch.version.cuda)", venv) == "None"
    assert "No module named 'cv2'" in board.ssh(f"'{venv}/bin/python' -c 'import cv2'", check=False).stderr
    assert {"# mine", "timeout = 99"} <= set(board.root(f"cat '{venv}/pip.conf'").stdout.splitlines())
    assert "constraint) torch==2.3.0" in board.ssh(f"'{venv}/bin/pip' install --no-index 'torch>3'", check=False).stdout
    assert board.ssh("command -v python3; ls /opt").stdout == "/usr/bin/python3\npython\n"

    hosts["board"].update(jetson_verify_require_gpu=True, jetson_verify_packages=["absent"])
    message = play(roles("verify"), hosts).failures["board"]
    assert "absent does not import (missing)" in message
    assert "No GPU operation succeeded: this torch was built without CUDA" in message

    toolkit = "{{ ansible_facts.jetson.cuda.nvcc | default(false) }}"
    steps = tasks(role("detect"), show("before", toolkit), role("cuda"), show("after", toolkit))
    outcome = play(steps, {"board": reach(board)}).succeeded()
    assert [outcome.shown(moment)["board"] for moment in ("before", "after")] == [False, True]
    assert board.ssh("echo $CUDA_HOME").stdout == "/usr/local/cuda-12.6\n"


@pytest.mark.slow
def test_a_hand_built_environment_keeps_its_torch(start, tmp_path):
    board, venv = start("orin"), "/home/jetson/env"
    theirs = pair_entry(tmp_path / "theirs", "3.10", "2.6.0", needs=["libcudss.so.0"])
    board.write({f"/srv/{name}.whl": Path(theirs[name]["path"]).read_bytes() for name in ("torch", "torchvision")})
    board.write({"/srv/lib/libcudss.so.0": shared_library("libcudss.so.0")})
    site = f"{venv}/lib/python3.10/site-packages"
    board.ssh(f"python3 -m venv --without-pip {venv}; for w in /srv/*.whl; do python3 -m zipfile -e $w {site}; done")
    board.ssh(f"echo '__version__ = 1' > {site}/torchvision/__init__.py")
    hosts = {"board": reach(board, jetson_pytorch_venv=venv, jetson_pytorch_wheels=pair_entry(tmp_path, "3.10"))}

    assert "libcudss.so.0: cannot open" in play("site.yml", hosts).failures["board"]

    board.root("cp /srv/lib/* /usr/lib/ && ldconfig")
    assert "2.6.0 1 skipped ok" in play("site.yml", hosts).succeeded().text
    assert "torch==2.6.0" in board.root(f"cat {venv}/jetson/constraints.txt").stdout
    assert play("site.yml", hosts).succeeded().changes == []


@pytest.mark.slow
def test_another_python_beside_ros(start, tmp_path):
    board, other = start("orin"), start("xavier")
    other.root("cp -a /opt/python/withheld/* /opt/python/lib/python3.8/ && tar -cf /tmp/python.tar -C /opt python")
    podman("cp", f"{other.container}:/tmp/python.tar", tmp_path)
    podman("cp", tmp_path / "python.tar", f"{board.container}:/tmp/")
    board.root("mkdir -p /opt/ros/humble /opt/other; tar -xf /tmp/python.tar -C /opt/other")
    entries = [
        {"torch": pair_entry(tmp_path, version, cuda=None)["torch"], "cuda": "none"} for version in ("3.10", "3.8")
    ]
    hosts = {
        "board": reach(board, jetson_pytorch_python="/opt/other/python/bin/python3.8", jetson_pytorch_wheels=entries)
    }

    play("site.yml", hosts).succeeded()
    assert python(board, "import sys, torch; print(sys.version[:3])") == "3.8"
    assert board.ssh("command -v python3").stdout == "/usr/bin/python3\n"

    hosts["board"]["jetson_pytorch_python"] = "/usr/bin/python3"
    assert "runs Python 3.8, which is not jetson_pytorch_python" in play("site.yml", hosts).failures["board"]
