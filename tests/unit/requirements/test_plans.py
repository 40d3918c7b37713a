"""What one file, written for a PC, becomes on each board."""

from dataclasses import replace

import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.edgeml.jetson.plugins.filter.resolve import resolve
from ansible_collections.edgeml.jetson.plugins.module_utils._install.trial import Trial
from ansible_collections.edgeml.jetson.plugins.module_utils._survey.model import Present
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.rows import shipped_rows
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.dependencies import unplanned_needs
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.text import package_lines, told
from ansible_collections.edgeml.jetson.plugins.plugin_utils._requirements.sorting import to_verify
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.learning import plan_with_builds, with_hashes
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import read_settings

from tests.support.plans import PASSED, VISION, facts_of, knowledge_of, with_venv

NANO = facts_of("32.7.6", ("10.2",), "8.2.1", soc="tegra210", python="3.6.9")
XAVIER = facts_of("35.4.1", ("11.4",), "8.6.0", soc="tegra194", python="3.8.10")
ORIN, JETPACK_6_0 = facts_of(), facts_of("36.3.0", ("12.2",), "8.9.4")
THOR = facts_of("38.2.1", (), None, soc="tegra264", python="3.12.3")
ORIN_7 = facts_of("39.2.0", ("13.2",), "9.20.0", python="3.12.3")


@pytest.fixture
def planned(tmp_path):
    def plan(text, facts=ORIN, knowledge=None, **variables):
        (tmp_path / "requirements.txt").write_text(text)
        given = {"jetson_cache_dir": "/nonexistent", "jetson_pytorch_requirements": "requirements.txt", **variables}
        settings = read_settings(given, [str(tmp_path)])
        known = with_hashes(settings, knowledge or knowledge_of(facts=facts), settings.store().known_hash)
        return plan_with_builds(settings, known, settings.store())

    return plan


def torch_of(planned):
    assert planned.refusal is None
    return planned.plan.pytorch.versions["torch"].partition("+")[0]


@pytest.mark.parametrize(
    ("text", "facts", "torch"),
    [
        ("torch\ntorchvision", ORIN, "2.5.0a0"),
        ("torch>=2.5", ORIN, "2.5.0a0"),
        ("torch==2.5.0\ntorchvision==0.20.0\ntorchaudio==2.5.0", ORIN, "2.5.0a0"),
        ("-i https://download.pytorch.org/whl/cu121\ntorch==2.1.0+cu121\ntorchvision==0.16.0+cu121", XAVIER, "2.1.0a0"),
        ("https://download.pytorch.org/whl/cu121/torch-2.1.0%2Bcu121-cp310-cp310-linux_x86_64.whl", XAVIER, "2.1.0a0"),
        ("torch>=2.6", ORIN, "2.8.0"),  # Its 2.6 needs CUDA 12.8.
        ("torch>2.5.0,!=2.8.*", ORIN, "2.9.1"),
        ("torchvision>=0.25", ORIN, "2.10.0"),
        ("torchaudio==2.9.1", ORIN, "2.9.1"),
        ("torch>=2.2", XAVIER, "2.2.0"),
        ("torch<1.10,>=1.8", NANO, "1.8.0"),
        ('torch>=2.6; platform_machine == "x86_64"', ORIN, "2.5.0a0"),
    ],
)
def test_a_line_on_torch_is_a_wish(planned, text, facts, torch):
    found = planned(text, facts)
    assert torch_of(found) == torch
    assert (found.plan.requirements, found.plan.application.options) == ([], [])
    if "default" not in told(found).cells["Why"]:
        assert "does not fit requirements.txt, line 1" in " ".join(told(found).notes)


def test_one_that_nothing_fits_is_refused_with_what_exists_and_a_variable_overrules_it(planned):
    refusal = planned("timm\ntorch==2.6.0").refusal
    assert refusal.startswith("requirements.txt, line 2 (torch==2.6.0): no torch")
    assert "2.8.0, 2.5.0a0+872d972e41.nv24.08, and with a further apt source 2.8.0, 2.6.0" in refusal
    overruled = planned("torch==2.6.0", jetson_pytorch_version="2.8")
    assert (torch_of(overruled), "is overruled" in overruled.cautions[0]) == ("2.8.0", True)


@pytest.mark.parametrize(("line", "kept"), [("torch>=2.6", True), ("torch==2.7.1", True), ("torch>=2.8", False)])
def test_a_working_torch_is_replaced_only_if_it_does_not_fit(planned, line, kept):
    own = {"torch": Present("2.7.1", False, False, False), "torchvision": Present("0.22.1", False, False, False)}
    knowledge = with_venv(knowledge_of({"torch": "foreign"}), packages=own)
    trial = Trial({**PASSED, "version": "2.7.1"}, VISION) if kept else None
    found = planned(line, knowledge=replace(knowledge, trial=trial))
    assert found.chosen.pair.needs_trial() == kept
    assert torch_of(found) == ("2.7.1" if kept else "2.8.0")


STACK = "ultralytics\ntorchaudio\nonnxruntime-gpu\ntensorrt\ncupy-cuda12x\npycuda"


@pytest.mark.parametrize(
    ("facts", "builds"),
    [
        (NANO, "torchaudio 0.10.0, onnxruntime-gpu 1.11.0, tensorrt 8.2.1, cupy 9.6.0, pycuda 2022.1"),
        (XAVIER, "torchaudio 2.1.0, onnxruntime-gpu 1.16.0, tensorrt 8.5.2, cupy-cuda11x 12.3.0, pycuda 2025.1.2"),
        (
            JETPACK_6_0,
            "torchaudio 2.3.0+952ea74, onnxruntime-gpu 1.18.0, tensorrt 8.6.2, cupy-cuda12x 13.6.0, pycuda 2026.1",
        ),
        (ORIN, "torchaudio 2.5.0, onnxruntime-gpu 1.23.0, tensorrt 10.3.0, cupy-cuda12x 13.6.0, pycuda 2026.1"),
        (THOR, "torchaudio 2.11.0, onnxruntime-gpu 1.24.0, tensorrt 10.13.3, cupy-cuda13x 13.6.0, pycuda 2026.1"),
        (ORIN_7, "torchaudio 2.11.1, onnxruntime-gpu 1.28.0, tensorrt 10.16.2, cupy-cuda13x 13.6.0, pycuda 2026.1"),
    ],
)
def test_each_board_gets_its_own_builds_and_pip_none_of_them(planned, facts, builds):
    found = planned(STACK, facts)
    assert found.refusal is None
    assert ", ".join(f"{row.name} {row.version}" for row in found.gpu.rows) == builds
    assert found.plan.requirements == ["ultralytics"]
    assert {"onnxruntime", "tensorrt"} <= set(found.plan.pytorch.provided) <= set(found.plan.pytorch.reserved)
    assert "python3-libnvinfer" in found.plan.pytorch.apt
    compiled = {row.name for row in found.gpu.rows if row.source}
    assert {line.title.split()[0] for line in found.plan.builds} - {"torchvision"} == compiled


def test_the_plan_lists_each_package_with_its_source(planned):
    lines = package_lines(
        planned("timm>=1\nopencv-python\ntorchaudio\nonnxruntime\nonnxruntime-gpu\ntorch2trt\na @ https://u:p@h/a.zip")
    )
    assert [line.partition(" from https://github")[0] for line in lines] == [
        "torchaudio 2.5.0: compiled once",
        "onnxruntime-gpu 1.23.0: a wheel",
        "tensorrt 10.3.0: JetPack's own.",
        "torch2trt 0.5.0: compiled once",
        "timm>=1: from the package index.",
        "opencv-python: JetPack's own.",
        "onnxruntime: the GPU build.",
        "a: from https://h/a.zip.",
    ]
    assert [line.endswith(", untried.") for line in lines[:2]] == [True, False]


def test_the_cpus_onnxruntime_stays_that_unless_the_gpus_is_asked_for(planned):
    alone = planned("onnxruntime").plan
    assert (alone.requirements, alone.pytorch.provided, "onnxruntime" in alone.pytorch.reserved) == (
        ["onnxruntime"],
        {},
        False,
    )
    assert planned("onnxruntime>=1.24\nonnxruntime-gpu").plan.pytorch.versions["onnxruntime-gpu"] == "1.24.0"


def test_all_that_the_map_lacks_is_refused_at_once_with_what_does_exist(planned):
    refusal = planned(
        "tensorrt>=10\ntriton\nlib-1-cp38-cp38-win_amd64 @ https://h/lib-1-cp38-cp38-win_amd64.whl", XAVIER
    ).refusal
    wheel, tensorrt, triton = refusal.splitlines()
    assert "is for the CPU win_amd64, not aarch64" in wheel
    assert tensorrt.startswith("requirements.txt, line 1 (tensorrt>=10): no such tensorrt fits")
    assert "For this board there is: 8.5.2." in tensorrt
    assert "The map has it for JetPack 6.1, 6.2, 7.0" in triton
    assert "It has torch 2.5.0a0" in planned("triton").refusal
    isolated = with_venv(knowledge_of(), sees_system=False)
    assert "--system-site-packages" in planned("tensorrt", knowledge=isolated).refusal


def test_a_pcs_freeze_brings_none_of_its_cuda(planned):
    found = planned(
        "nvidia-cublas-cu12==12.1.3.1\nnvidia-nccl-cu12==2.18.1\nnvidia-ml-py\ntensorrt-cu12-libs==10.3.0.26"
    )
    assert (found.refusal, found.plan.requirements) == (None, ["nvidia-ml-py"])
    assert "nvidia-cublas-cu12, nvidia-nccl-cu12" in " ".join(told(found).notes)


def test_thor_gets_a_toolkit_and_the_assembler_only_for_what_needs_them(planned):
    assert planned("torchaudio", THOR).plan.cuda.apt == []
    assert "triton" not in planned("timm", THOR).plan.pytorch.reserved  # torch brings its own.
    plan = planned("triton", THOR).plan
    assert plan.pytorch.variables == {"TRITON_PTXAS_BLACKWELL_PATH": "/usr/local/cuda-13.0/bin/ptxas"}
    assert plan.cuda.apt == ["cuda-toolkit-13-0"]
    assert "libcudnn9-cuda-13" in planned("onnxruntime-gpu", THOR).plan.pytorch.apt


def needing(**requires):
    return {name: {"version": "1", "requires": lines} for name, lines in requires.items()}


def test_a_dependency_asks_for_them_too(planned):
    offered = needing(app=["voice[gpu]", 'triton; platform_machine == "x86_64"', 'pycuda; extra == "other"'])
    offered |= needing(voice=['torchaudio>=2; extra == "gpu"', "cupy-cuda11x", "onnxruntime"])
    first, markers = planned("app").plan, knowledge_of().survey.markers
    assert unplanned_needs(first, offered, markers) == {"torchaudio", "cupy-cuda11x"}
    assert first.pytorch.reserved["torchaudio"] == "2.5.0"
    for knowledge in (replace(knowledge_of(), resolved=offered), with_venv(knowledge_of(), leading_to_gpu=offered)):
        second = planned("app", knowledge=knowledge)
        assert [row.name for row in second.gpu.rows] == ["torchaudio", "cupy-cuda12x"]
        assert second.plan.pytorch.provided == {"cupy": "13.6.0", "cupy-cuda11x": "13.6.0"}
        assert planned("app", knowledge=knowledge, jetson_pytorch_no_deps="voice").gpu.rows == []
        assert planned("app>1", knowledge=knowledge).gpu.rows == []  # That release is yet to be seen.
    wanting = replace(knowledge_of(), resolved=needing(app=["triton"]))
    assert planned("app", knowledge=wanting).refusal.startswith("app 1, which needs triton: no such triton")


@pytest.mark.parametrize(
    ("text", "facts", "to_pip", "lifting", "warns_of"),
    [
        ("numpy>=1.23\nopencv-python>=4.6", ORIN, ["numpy>=1.23"], [], []),
        ("numpy==1.26.1\nopencv-python-headless==4.8.0.76", ORIN, ["numpy==1.26.1"], [], []),
        ("opencv-python>=4.10", ORIN, ["opencv-python>=4.10"], ["opencv-python>=4.10"], ["OpenCV 4.8.0"]),
        ("opencv-contrib-python", ORIN, ["opencv-contrib-python"], ["opencv-contrib-python"], ["no GStreamer"]),
        ("numpy>=1.24", {**XAVIER, "tensorrt": "8.5.2"}, ["numpy>=1.24", "numpy"], None, ["rules out numpy<1.24"]),
        ("numpy>=2\nopencv-python", ORIN_7, ["numpy>=2", "opencv-python", "numpy"], None, ["numpy<2", "OpenCV"]),
    ],
)
def test_a_files_numpy_and_opencv_leave_jetpacks_unless_they_rule_it_out(
    planned, text, facts, to_pip, lifting, warns_of
):
    found = planned(text, facts)
    plan = found.plan
    assert plan.requirements == to_pip
    assert [line for line in to_pip if line not in plan.application.yielding] == (
        to_pip if lifting is None else lifting
    )
    assert all(words in caution for words, caution in zip(warns_of, found.cautions, strict=True))


def test_the_variable_lifts_both_and_nothing_lifts_torchs_own_bound(planned):
    plan = planned("numpy\nopencv-python", jetson_pytorch_packages=["numpy>1", "opencv-python-headless"]).plan
    assert {"numpy>1", "opencv-python-headless"} <= set(plan.requirements) - set(plan.application.yielding)
    assert "line 1 (numpy>=2): this board's torch or GPU packages need numpy<2" in planned("numpy>=2").refusal


def test_the_users_own_builds_win(planned):
    wheel = "https://h/{}-cp310-cp310-linux_aarch64.whl".format
    rows = [{"l4t": "36", "onnxruntime-gpu": {"url": wheel("onnxruntime_gpu-1.22.0")}}]
    rows += [{"torch": {"url": wheel("torch-2.7.0")}, "torchaudio": {"url": wheel("torchaudio-2.7.0")}}]
    versions = planned("onnxruntime-gpu\ntorchaudio", jetson_pytorch_wheels=rows).plan.pytorch.versions
    assert versions == {"torch": "2.7.0", "torchaudio": "2.7.0", "onnxruntime-gpu": "1.22.0"}
    line = f"onnxruntime-gpu @ {wheel('onnxruntime_gpu-1.20.0')}"
    plan = planned("onnxruntime", jetson_pytorch_packages=[line]).plan
    assert (plan.requirements, plan.pytorch.provided) == ([line], {"onnxruntime": "1.20.0"})


def test_verify_is_given_what_a_board_can_meet(planned):
    text = (
        "torch==2.5.0+cu121\ntorchvision==0.1\nopencv-python==4.8.0.76\nnvidia-cudnn-cu12\ntensorrt==10.3.0.26\ntimm<2"
    )
    lines = planned(text.replace("0.1\n", "0.20.0\n")).chosen.listing.lines
    assert to_verify(lines, False) == ["torch==2.5.0", "opencv-python==4.8.0.*", "tensorrt==10.3.0.*", "timm<2"]
    assert "torch==2.5.0" not in to_verify(lines, True)


def test_the_filter():
    found = resolve(ORIN, packages=["torch>=2.6", "TorchAudio", "cupy_cuda11x", "tensorrt", "pycuda", "timm"])
    assert found["torch"]["version"] == "2.8.0"
    sources = {name: each["source"] for name, each in found["packages"].items()}
    assert sources == {"torchaudio": "wheel", "tensorrt": "jetpack", "cupy-cuda11x": "wheel", "pycuda": "build"}
    assert {"version", "filename", "urls", "sha256"} <= set(found["packages"]["torchaudio"])
    with pytest.raises(AnsibleFilterError, match="no such triton"):
        resolve(XAVIER, packages="triton")


def test_each_wheel_of_the_map_says_where_it_is_from():
    wheels = [row.wheel.file for row in shipped_rows() if row.wheel]
    assert len(wheels) > 20
    assert all(file.sha256 if file.index else file.urls[0].startswith("https://") for file in wheels)


@pytest.mark.parametrize(
    ("text", "is_ours", "provided", "displaced"),
    [
        ("app", True, {"onnxruntime": "1.23.0"}, []),
        ("onnxruntime", False, {"onnxruntime": "1.23.0"}, []),
        ("onnxruntime", True, {}, ["onnxruntime-gpu"]),
    ],
)
def test_the_cpus_onnxruntime_is_never_written_over_an_unlisted_gpu_build(planned, text, is_ours, provided, displaced):
    known = knowledge_of()
    state = {
        **known.survey.venv.state,
        "packages": {"onnxruntime-gpu": {"origin": "", "sha256": None}} if is_ours else {},
    }
    contents = planned(
        text, knowledge=with_venv(known, gpu_versions={"onnxruntime-gpu": "1.23.0"}, state=state)
    ).plan.pytorch
    assert (contents.provided, contents.displaced) == (provided, displaced)


@pytest.mark.parametrize(
    "text",
    [
        "opencv-python\nopencv-transforms",
        "opencv-python!=4.8.0.74",
        "opencv-python>4.8.0.74",
        "numpy>1.26.0,<1.26.4",
        "torch>=2.5,<3.0.0a0",
        "torch==2.5.0\nnvidia-cublas-cu12==12.4.5.8\ntriton==3.1.0",
    ],
)
def test_lines_that_the_default_meets_change_nothing(planned, text):
    found = planned(text)
    assert (torch_of(found), list(found.cautions)) == ("2.5.0a0", [])
    assert "opencv-python" not in " ".join(found.plan.requirements)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("torch===foo", "no torch and torchvision"),
        ("torch==2.11.0\ntorchaudio==2.11.0", "no torch and torchaudio"),
        ("timm==1\ntimm>=2", "line 1 (timm==1) and requirements.txt, line 2 (timm>=2) rule each other out"),
    ],
)
def test_a_refusal_names_the_lines_at_fault(planned, text, words):
    assert words in planned(text).refusal


def test_a_constraints_hashes_and_an_addresses_build_options_reach_pip(planned, tmp_path):
    (tmp_path / "bounds.txt").write_text(f"timm==1 --hash=sha256:{'0' * 64}")
    application = planned("-c bounds.txt\nlib @ https://h/lib.zip --config-settings=cuda=on").plan.application
    assert application.hashes == {"timm==1": [f"sha256:{'0' * 64}"]}
    assert application.build_options == {"lib @ https://h/lib.zip": "--config-settings=cuda=on"}
