import json
import random
from pathlib import Path

import pytest
import yaml
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._base.root import Root
from ansible_collections.edgeml.jetson.plugins.module_utils._facts import detect as _detect
from ansible_collections.edgeml.jetson.plugins.module_utils._facts.detect import detect

from simulator import BUILD, PROJECT, run, write_tree
from tests.support.doctor import dpkg

CAPTURES = yaml.safe_load(Path(__file__).parents[1].joinpath("data/captures.yml").read_text())
ORIN = {
    "/etc/nv_tegra_release": "# R36 (release), REVISION: 4.3, GCID: 1, BOARD: generic, EABI: aarch64, DATE: x\n",
    "/proc/device-tree/compatible": "nvidia,p3768-0000+p3767-0005\0nvidia,tegra234\0",
}


def board_of(capture, folder):
    return write_tree(folder, {**capture["files"], **dpkg(capture.get("dpkg", {}))})


def expected_part(facts, capture):
    return {name: {**facts, **facts["gpu"]}[name] for name in capture["expect"]}


@pytest.fixture
def facts_of(tmp_path):
    return lambda files: detect(str(write_tree(tmp_path, files)))


@pytest.mark.parametrize("capture", CAPTURES, ids=lambda capture: capture["id"])
def test_capture(capture, tmp_path):
    assert expected_part(detect(str(board_of(capture, tmp_path))), capture) == capture["expect"]


def test_captures_under_python_3_6(tmp_path):
    roots = [board_of(capture, tmp_path / capture["id"]) for capture in CAPTURES]
    program = (
        "import json, sys; from ansible_collections.edgeml.jetson.plugins.module_utils._facts.detect import detect;"
        "print(json.dumps([detect(root) for root in sys.argv[1:]]))"
    )
    found = json.loads(run(BUILD / "python/3.6/bin/python", "-Bc", program, *roots, cwd=PROJECT / "collections").stdout)
    assert [expected_part(*pair) for pair in zip(found, CAPTURES, strict=True)] == [c["expect"] for c in CAPTURES]


def test_every_field_of_an_image_with_absolute_links(facts_of):
    facts = facts_of(
        {
            "/etc/nv_tegra_release": ORIN["/etc/nv_tegra_release"],
            "/proc/device-tree": Path("/sys/firmware/devicetree/base"),
            "/sys/firmware/devicetree/base/model": "NVIDIA Jetson Orin Nano Developer Kit\0",
            "/sys/firmware/devicetree/base/compatible": ORIN["/proc/device-tree/compatible"],
            "/proc/meminfo": "MemTotal:        7802736 kB\n",
            "/usr/local/cuda": Path("/etc/alternatives/cuda"),
            "/usr/local/cuda-12": Path("/etc/alternatives/cuda"),
            "/etc/alternatives/cuda": Path("/usr/local/cuda-12.6"),
            "/usr/local/cuda-12.6/bin/nvcc": "",
            "/usr/local/cuda-12.6/version.json": '{"cuda": {"name": "CUDA SDK", "version": "12.6.11"}}',
            "/usr/local/cuda-12.10/targets/sbsa-linux/lib/libcudart.so.12": "",
            "/usr/include/aarch64-linux-gnu/cudnn_version_v9.h": (
                "#define CUDNN_MAJOR 9\n#define CUDNN_MINOR 3\n#define CUDNN_PATCHLEVEL 0\n"
            ),
            "/usr/include/aarch64-linux-gnu/NvInferVersion.h": (
                "#define TRT_MAJOR_ENTERPRISE 10\n#define NV_TENSORRT_MAJOR TRT_MAJOR_ENTERPRISE //!< major\n"
                "#define NV_TENSORRT_MINOR 3\n#define NV_TENSORRT_PATCH 0\n"
            ),
            "/usr/bin/python3": Path("python3.10"),
            "/usr/bin/python3.10": b"\x7fELF" + bytes(14) + b"\xb7\0",
            **dpkg({"python3": "3.10.6-1~22.04", "python3.10": "3.10.12-1~22.04.9", "nvidia-jetpack": "6.2+b77"}),
        }
    )
    assert facts == {
        "is_jetson": True,
        "is_image": False,
        "model": "NVIDIA Jetson Orin Nano Developer Kit",
        "module": "Jetson Orin Nano 8GB",
        "soc": "tegra234",
        "l4t": "36.4.3",
        "jetpack": "6.2",
        "machine": "aarch64",
        "memory_mb": 7619,
        "gpu": {"compute_capability": "8.7", "arch": "sm_87", "generation": "Ampere", "source": "soc"},
        "cuda": {"version": "12.6", "home": "/usr/local/cuda-12.6", "nvcc": True, "toolkits": ["12.6", "12.10"]},
        "cudnn": "9.3.0",
        "tensorrt": "10.3.0",
        "python": {"executable": "/usr/bin/python3", "version": "3.10.12"},
        "docker": {
            **dict.fromkeys(("is_installed", "is_running", "has_toolkit"), False),
            **dict.fromkeys(("package", "version", "default_runtime", "data_root", "problem")),
        },
        "power": {"mode": None, "pending_mode": None, "modes": []},
        "warnings": [],
    }


@pytest.mark.parametrize(
    ("files", "field", "value", "warning"),
    [
        (dpkg({"nvidia-l4t-core": "36.4.7-2025"}), "l4t", "36.4.3", "36.4.7 by nvidia-l4t-core"),
        ({"/etc/nv_tegra_release": "", **dpkg({"nvidia-l4t-core": "36.4.7-1"})}, "l4t", "36.4.7", "names no release"),
        ({"/etc/nv_boot_control.conf": "TEGRA_CHIPID 0x19\n"}, "soc", "tegra234", "tegra194 by nv_boot_control"),
        ({"/etc/nv_boot_control.conf": "TNSPEC 3767-300-0000-A"}, "module", "Jetson Orin Nano 8GB", "Orin NX 16GB"),
        (dpkg({"nvidia-jetpack": "6.1+b123"}), "jetpack", "6.2", "package is 6.1"),
        ({"/etc/nv_tegra_release": "# R36 (release), REVISION: 4.12"}, "jetpack", "6.2.1", "like 36.4.7"),
        ({"/etc/nv_tegra_release": "\ufeffR36 (release), REVISION: 9.0\r\n"}, "jetpack", None, "36.9.0 is not in"),
        (
            {"/usr/lib/aarch64-linux-gnu/libcudnn.so.8.9.4": "", **dpkg({"libcudnn9-cuda-12": "9.3.0.75-1"})},
            *("cudnn", "9.3.0", "8.9.4 by its library"),
        ),
        (
            {"/usr/local/cuda/version.txt": "CUDA Version 12.6.68"},
            *("cuda", {"version": None, "home": None, "nvcc": False, "toolkits": []}, "neither nvcc nor libcudart"),
        ),
    ],
)
def test_doubt_is_reported(facts_of, files, field, value, warning):
    facts = facts_of({**ORIN, **files})
    assert facts[field] == value
    assert warning in " ".join(facts["warnings"])


@pytest.mark.parametrize(
    ("model", "compatible", "is_jetson"),
    [
        ("Nintendo Switch (2019)", "nvidia,odin\0nvidia,tegra210b01", False),
        ("icosa", "", False),
        ("Raspberry Pi 4 Model B", "raspberrypi,4-model-b\0brcm,bcm2711", False),
        ("NVIDIA DRIVE AGX Orin", "nvidia,tegra234", False),
        ("Acme Rover", "acme,rover\0nvidia,tegra194", True),
        ("Acme Rover", "acme,rover\0nvidia,p3767-0099", True),
    ],
)
def test_the_device_tree_outweighs_a_release_file(facts_of, model, compatible, is_jetson):
    files = {**ORIN, "/proc/device-tree/model": model, "/proc/device-tree/compatible": compatible}
    assert facts_of(files)["is_jetson"] is is_jetson


def test_a_removed_package_says_nothing(facts_of):
    facts = facts_of(dpkg({"nvidia-l4t-core": "35.4.1-1"}, "deinstall ok config-files"))
    assert (facts["is_jetson"], facts["l4t"]) == (False, None)


def test_an_image_is_only_read(facts_of, tmp_path, monkeypatch):
    monkeypatch.setattr(_detect, "run_probe", lambda *_, **__: pytest.fail("something was run"))
    facts = facts_of(
        {**ORIN, "/usr/bin/python3": Path("python3.8"), "/usr/bin/python3.8": "", "/usr/local/cuda": Path("cuda")}
    )
    assert facts["python"]["version"] == "3.8"


def test_a_missing_root_is_refused(tmp_path):
    with pytest.raises(Refusal, match="not a folder"):
        detect(str(tmp_path / "absent"))


def test_garbled_files_never_break_detection(tmp_path):
    chance = random.Random(1)
    for number in range(300):
        files = {}
        for path, text in chance.choice(CAPTURES)["files"].items():
            cut = chance.randrange(len(text) + 1)
            files[path] = text[:cut].encode() + chance.randbytes(chance.randrange(4)) + text[cut + 2 :].encode()
        facts = detect(str(write_tree(tmp_path / str(number), files)))
        assert facts["l4t"] is None or facts["l4t"].count(".") == 2


DRIVER = """
int cuInit(int flags) { %s; }
int cuDeviceGet(int *device, int index) { *device = 0; return 0; }
int cuDeviceGetAttribute(int *value, int which, int device) { *value = which == 75 ? 8 : 7; return which / 77; }
"""


@pytest.mark.parametrize(
    ("start", "capability", "source", "warning"),
    [
        ("return 0", "8.7", "driver", "7.2 by the SoC"),
        ("return 100", "7.2", "soc", ""),
        ("__builtin_trap()", "7.2", "soc", "killed by SIGILL"),
        ("for (;;)", "7.2", "soc", "did not finish"),
    ],
)
def test_the_driver_is_asked_in_a_child(tmp_path, monkeypatch, start, capability, source, warning):
    run("gcc", "-shared", "-nostdlib", "-fPIC", "-xc", "-", "-o", tmp_path / "libcuda.so.1", input=DRIVER % start)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    if "finish" in warning:
        monkeypatch.setattr(_detect, "DRIVER_TIMEOUT_SECONDS", 0.5)
    image = Root(str(write_tree(tmp_path / "image", {"/proc/device-tree/compatible": "nvidia,tegra194\0"})))
    facts = _detect.facts_in(image, _detect.ask_live(image))
    gpu, warnings = facts["gpu"], facts["warnings"]
    assert (gpu["compute_capability"], gpu["source"]) == (capability, source)
    assert warning in "".join(warnings) if warning else warnings == []
