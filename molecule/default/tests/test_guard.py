import pytest

from simulator import BUILD, podman
from simulator.plays import VENV
from simulator.stand_ins.wheels import make_wheel, more_of_torch, torch_wheel

PAIR = "python -c 'import torch, torchvision; print(torch.__version__, torch.version.cuda)'"
UV = "env SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt /tmp/uv pip install --no-index --find-links /tmp/index"


@pytest.fixture
def offer(board, tmp_path):
    """Puts wheels in a folder on the board that stands in for a package index."""
    podman("cp", BUILD / "venv/tools/bin/uv", f"{board.container}:/tmp/uv")

    def add(wheel):
        board.write({f"/tmp/index/{wheel.name}": wheel.read_bytes()})
        return f"/tmp/index/{wheel.name}"

    yield add
    board.root("rm -rf /tmp/index")


@pytest.fixture
def swap_in(board, offer, expected, tmp_path):
    """Replaces torch with another build of the same version, as root and past the guard."""

    def swap(cuda, **options):
        wheel = offer(torch_wheel(tmp_path, f"torch-{expected.torch}-py3-none-any.whl", cuda, **options))
        board.root(f"PIP_CONFIG_FILE=/dev/null {VENV}/bin/pip install --force-reinstall --no-deps {wheel}")

    return swap


def test_ultralytics_leaves_torch_and_cv2(jetson, expected):
    jetson.check_output("pip install --no-compile --upgrade --upgrade-strategy eager ultralytics")

    assert jetson.check_output(PAIR) == f"{expected.torch} {expected.cuda}"
    program = "import cv2, numpy; print(cv2.__version__, cv2.__file__, numpy.__version__)"
    version, path, numpy = jetson.check_output("python -c %s", program).split()
    assert (version, path.startswith("/opt/python/"), numpy) == (expected.opencv, True, expected.numpy)


@pytest.mark.parametrize(
    "installer",
    [
        f"env -i {VENV}/bin/pip install --no-index --find-links /tmp/index",
        f". {VENV}/bin/activate; {UV}",
    ],
    ids=["pip", "uv after activate"],
)
def test_a_package_that_wants_another_torch_fails_loudly(jetson, expected, offer, tmp_path, installer):
    offer(torch_wheel(tmp_path, "torch-2.9.0-py3-none-any.whl", None, requires=()))
    offer(make_wheel(tmp_path, "greedy-1-py3-none-any.whl", requires=["torch>=2.9"]))
    offer(make_wheel(tmp_path, "modest-1-py3-none-any.whl", requires=["torch>=1.8", "torchvision"]))

    jetson.check_output(f"{installer} modest && pip uninstall --yes modest")
    refused = jetson.run(f"{installer} greedy")
    assert refused.failed
    assert expected.torch.split("+")[0] in refused.stdout + refused.stderr
    assert jetson.check_output(PAIR) == f"{expected.torch} {expected.cuda}"


def test_a_forced_reinstall_does_not_fetch_the_same_version_from_the_index(jetson, expected, offer, tmp_path):
    offer(torch_wheel(tmp_path, f"torch-{expected.torch}-py3-none-any.whl", None, requires=()))
    assert jetson.run("pip install --no-index --find-links /tmp/index --force-reinstall torch").failed
    assert jetson.check_output(PAIR) == f"{expected.torch} {expected.cuda}"


def test_deactivate_takes_the_guard_away_from_uv(jetson):
    assert (
        jetson.check_output(f"unset UV_CONSTRAINT; . {VENV}/bin/activate; deactivate; echo ${{UV_CONSTRAINT-no}}")
        == "no"
    )


def test_a_cpu_build_of_the_same_version_is_repaired(jetson, expected, swap_in, rerun, offer, tmp_path):
    jetson.check_output(f"pip install {offer(make_wheel(tmp_path, 'nvidia_cublas_cu12-1-py3-none-any.whl'))}")
    swap_in(None, requires=["nvidia-cublas-cu12"])
    assert jetson.check_output(PAIR) == f"{expected.torch} None"

    assert "torch was changed since it was installed" in rerun()
    assert jetson.check_output(PAIR) == f"{expected.torch} {expected.cuda}"
    assert "cublas" not in jetson.check_output("pip list")


def test_a_working_cuda_build_is_kept_until_a_version_is_asked_for(jetson, expected, swap_in, rerun):
    swap_in(expected.cuda, files={**more_of_torch(), "torch/newcomer.py": ""})

    assert "torch was swapped for another build" in rerun()
    assert jetson.run("python -c 'import torch.newcomer'").succeeded

    rerun("-e", f"jetson_pytorch_version=v{expected.torch[:3]}")
    assert jetson.run("python -c 'import torch.newcomer'").failed
    assert jetson.check_output(PAIR) == f"{expected.torch} {expected.cuda}"
