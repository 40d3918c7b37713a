"""A requirements file on a board: what pip is left to do, and the GPU packages."""

import json

import pytest

from simulator import BUILD, run, write_tree
from simulator.offline import cut_off, offline_play
from simulator.origin import serve
from simulator.plays import VENV, broken_requirements
from simulator.stand_ins.gpu_packages import offer_tensorrt, onnxruntime_wheel, package_rows
from simulator.stand_ins.wheels import fatbin, gpu_library, make_wheel, pair_entry, sha256
from tests.support.installed import INDEX, SITE

pytest_plugins = ["tests.support.installed"]

SETUP = """
from setuptools import setup
setup(name={0!r}, version="1", py_modules=[{0!r}], extras_require={{"web": ["rover_core"]}})
"""


def wheel(folder, title, requires=(), files=None):
    return make_wheel(folder, f"{title}-py3-none-any.whl", files, requires)


def publish(owner, *wheels):
    owner.board.write({f"{INDEX}/{path.name}": path.read_bytes() for path in wheels})


def listed(owner):
    return dict(
        line.partition("==")[::2] for line in owner.board.ssh(f"{VENV}/bin/pip list -l --format=freeze").stdout.split()
    )


@pytest.fixture
def application(owner, tmp_path):
    """Writes the file, and returns the variables. The board's torch is then a snapshot, as NVIDIA's are."""
    folder = tmp_path / "app"
    owner.entries = [pair_entry(tmp_path / "pair", "3.10", "2.5.0a0+nv24.8"), *package_rows("36", tmp_path / "gpu")]

    def variables(text, **more):
        write_tree(folder, {"requirements.txt": text})
        given = {f"jetson_pytorch_{name}": value for name, value in more.items()}
        return {"jetson_pytorch_requirements": str(folder / "requirements.txt"), **given}

    return variables


def test_gpu_packages_that_a_dependency_names_and_pip_would_get_wrong(owner, application, tmp_path):
    needs = [
        "torch>=2.5",
        "torchaudio==2.5.0",
        "onnxruntime",
        "tensorrt>=8",
        "nvidia-cublas-cu12==12.1",
        "nvidia-cudnn-cu12",
    ]
    traps = [
        wheel(tmp_path, title)
        for title in ("torchaudio-2.5.0", "tensorrt-11", "nvidia_cublas_cu12-12.1", "torch-2.5.0")
    ]
    unfit = wheel(tmp_path, "rover_fast-1", files={"kernels/ops.so": gpu_library(fatbin(["sm_90"]))})
    publish(owner, *traps, unfit, onnxruntime_wheel(tmp_path, "1.30.0"), wheel(tmp_path, "rover_voice-1", needs))
    publish(owner, wheel(tmp_path, "opencv_tools-1"))
    offer_tensorrt(owner.board, "36")
    text = "torch>=2.5\nrover_voice\nrover_fast\nnumpy>=1.23\nopencv-python\nopencv-tools\n"

    said = owner.site(**application(text)).succeeded().text
    assert "The packages also need tensorrt, torchaudio" in said
    assert "The GPU part of rover_fast-1-py3-none-any.whl may not work: it has no code for this GPU" in said
    have = listed(owner)
    assert (have["onnxruntime"], have["opencv-python"], have["numpy"][:2]) == ("1.30.0", "4.8.0", "1.")
    assert [name for name in have if name.startswith("nvidia")] == []
    assert (owner.version_of("tensorrt"), owner.checks()["cuda_build_torchaudio"]["status"]) == ("10.3.0", "passed")

    # Once the GPU's is asked for, it takes the CPU's place, and pip leaves it there.
    wishes = application(text + "onnxruntime-gpu\n")
    owner.site(**wishes).succeeded()
    assert (owner.version_of("onnxruntime"), broken_requirements(owner.board)) == ("1.23.0", [])
    owner.board.ssh(f"{VENV}/bin/pip install --upgrade onnxruntime tensorrt torchaudio")
    assert owner.site(**wishes).succeeded().changes == []

    owner.pip(f"install --force-reinstall --no-deps {INDEX}/onnxruntime-1.30.0-py3-none-any.whl")
    assert owner.run("verify.yml", **wishes).status != 0
    failed = {name for name, check in owner.checks().items() if check["status"] == "failed"}
    assert failed == {"one_owner_onnxruntime", "cuda_build_onnxruntime", "installed_onnxruntime-gpu"}
    owner.site(**wishes).succeeded()
    assert owner.version_of("onnxruntime") == "1.23.0"

    owner.run("rollback.yml", jetson_rollback_earlier=True)
    assert owner.version_of("onnxruntime") == "1.30.0"


@pytest.mark.slow
def test_files_hashes_an_index_no_deps_and_pruning(owner, application, tmp_path):
    app, private = tmp_path / "app", tmp_path / "private"
    wheel(app / "wheels", "beside-1"), wheel(app / "links", "linked-1"), wheel(private / "hashed", "hashed-1")
    write_tree(app / "my lib", {"setup.py": SETUP.format("mine"), "mine.py": "__version__ = 'first'"})
    publish(owner, wheel(tmp_path, "greedy-1", ["torch==9", "absent"]), wheel(tmp_path, "other-1"))
    owner.install("rover_arm")
    with serve(private, owner.board.gateway()) as index:
        address = index.url.replace("//", "//me:s3cret@")
        rest = "-f links\nlinked\nwheels/beside-1-py3-none-any.whl\n-e './my lib[web]'\ngreedy\n"
        hashed = f"--extra-index-url {address} --trusted-host {owner.board.gateway()}\nhashed==1 --hash=sha256:{{}}\n"
        owner.board.write({"/etc/xdg/pip/pip.conf": f"[global]\nindex-url = {index.url}/none\nfind-links = {INDEX}\n"})
        _offer_build_tools(owner, tmp_path)
        options = {"no_deps": "greedy", "prune": True}
        before = listed(owner)
        refused = owner.site(**application(hashed.format("0" * 64) + rest, **options), jetson_download_retries=0)
        assert "add those of the aarch64 wheels" in refused.failures["board"]
        assert listed(owner) == before

        wishes = application(hashed.format(sha256(private / "hashed/hashed-1-py3-none-any.whl")) + rest, **options)
        outcome = owner.site("-vvv", **wishes).succeeded()
        assert (
            "s3cret"
            not in outcome.output + owner.board.root(f"grep -rs s3cret {VENV}/ /var/lib/*jetson* || true").stdout
        )
        assert {"hashed", "linked", "beside", "mine", "greedy", "rover_core"} <= set(listed(owner))
        assert owner.checks()["import_mine"]["status"] == "passed"
        assert owner.site(**wishes).succeeded().changes == []

        write_tree(app / "my lib", {"mine.py": "__version__ = 'second'"})
        owner.site(**wishes).succeeded()
        assert owner.version_of("mine") == "second"

    owner.site(**application("other", prune=True)).succeeded()
    assert set(listed(owner)) == {*before, "other"}
    owner.run("rollback.yml").succeeded()
    assert owner.version_of("mine") == "second"


def _offer_build_tools(owner, folder):
    run(BUILD / "venv/tools/bin/pip", "download", "--no-deps", "--dest", folder / "tools", "wheel")
    publish(owner, *(folder / "tools").iterdir())


@pytest.mark.slow
def test_a_bundle_and_a_lock_file_serve_a_fresh_board_whose_dependency_names_them(owner, application, start, tmp_path):
    publish(owner, wheel(tmp_path, "rover_voice-1", ["torchaudio", "tensorrt"]))
    wheel(tmp_path / "app", "beside-1")
    offer_tensorrt(owner.board, "36")
    wishes = application("rover_voice\nonnxruntime-gpu\n./beside-1-py3-none-any.whl")
    wishes |= {"jetson_lock_file": str(tmp_path / "lock"), "jetson_bundle_dir": str(tmp_path / "bundle")}
    owner.run("bundle.yml", **wishes, jetson_lock_update=True).succeeded()
    assert "torchaudio-2.5.0" in json.dumps(json.loads((tmp_path / "lock").read_text()))

    field = start("orin")
    offline = {**owner.host(**wishes), "jetson_offline": True, "jetson_cache_dir": str(tmp_path / "bundle")}
    del offline["ansible_host"]
    pid = cut_off(field)
    offline_play("site.yml", field, pid, offline).succeeded()
    assert offline_play("site.yml", field, pid, offline).succeeded().changes == []
    field.root(
        f"{VENV}/bin/python -c 'import beside, onnxruntime, tensorrt, torchaudio'; test -d {SITE}/torchaudio/lib"
    )


@pytest.mark.slow
def test_an_unlisted_gpu_build_is_kept_whole_until_nothing_needs_it(owner, application, tmp_path):
    needs = {"rover_voice-1": "onnxruntime", "rover_new-1": "onnxruntime>=1.30"}
    publish(owner, onnxruntime_wheel(tmp_path, "1.30.0"), *(wheel(tmp_path, name, [needs[name]]) for name in needs))
    owner.site(**application("onnxruntime-gpu")).succeeded()
    owner.site(**application("rover_voice")).succeeded()
    assert owner.version_of("onnxruntime") == "1.23.0"
    assert "would be written over it" in owner.site(**application("rover_new")).failures["board"]

    owner.site(**application("onnxruntime")).succeeded()
    assert (owner.version_of("onnxruntime"), "onnxruntime-gpu" in listed(owner)) == ("1.30.0", False)

    owner.site(**application("onnxruntime-gpu", prune=True)).succeeded()
    owner.install("rover_voice")
    owner.site(**application("", prune=True)).succeeded()
    assert owner.version_of("onnxruntime") == "1.23.0"
    owner.pip("uninstall --yes rover_voice")
    owner.site(**application("", prune=True)).succeeded()
    assert [name for name in listed(owner) if "onnx" in name] == []
    assert owner.site(**application("", prune=True)).succeeded().changes == []


@pytest.mark.slow
def test_the_file_that_is_named_is_installed_though_its_version_is_the_same(owner, application, tmp_path):
    app = tmp_path / "app"
    _offer_build_tools(owner, tmp_path)

    def install(word, hashes=None):
        files = {name: {f"{name}/__init__.py": f"__version__ = {word!r}"} for name in ("linked", "hashed")}
        write_tree(app / word, {"setup.py": SETUP.format("mine"), "mine.py": f"__version__ = {word!r}"})
        wheel(app / "links", "linked-1", files=files["linked"])
        publish(
            owner, hashed := wheel(tmp_path, "hashed-1", files=files["hashed"]), wheel(tmp_path, "top-1", ["hashed"])
        )
        write_tree(app, {"bounds.txt": f"hashed==1 --hash=sha256:{hashes or sha256(hashed)}"})
        wishes = application(f"-e {word} --config-settings=a=b\n-f links\nlinked\n-c bounds.txt\ntop")
        return wishes, owner.site(**wishes, jetson_download_retries=0)

    for word in ("stable", "dev", "stable"):
        wishes, outcome = install(word)
        outcome.succeeded()
        assert [owner.version_of(name) for name in ("mine", "linked", "hashed")] == [word] * 3
    assert owner.site(**wishes).succeeded().changes == []

    owner.pip("uninstall --yes mine")
    assert "mine is not what your listed source built" in owner.run("verify.yml", **wishes).failures["board"]
    assert "add those of the aarch64 wheels" in install("stable", "0" * 64)[1].failures["board"]
