import io
import json
import os
import random
import struct
import zipfile
from pathlib import Path

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._formats import binaries, zip_member
from ansible_collections.edgeml.jetson.plugins.module_utils._formats import fatbin as _fatbin
from ansible_collections.edgeml.jetson.plugins.module_utils._formats.binaries import binary_info
from ansible_collections.edgeml.jetson.plugins.module_utils._formats.gpu_code import from_archs, parse_capability
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.wheel_names import WheelName
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store import inspection
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.store import Store

from simulator import BUILD, PROJECT, run, write_tree
from simulator.stand_ins.wheels import fatbin, gpu_library, make_wheel, torch_wheel

CODE = fatbin(["sm_110", "sm_87", "compute_87"]) + fatbin(["sm_90a", "sm_72", "sm_100f"])
NEEDS = ("libcudart.so.12", "libc10.so")
FOUND = (["sm_72", "sm_87", "sm_90a", "sm_100f", "sm_110"], ["sm_87"], sorted(NEEDS))
NAME = "torch-2.3.0-cp310-cp310-linux_x86_64.whl"


def summary(path):
    found = binary_info(str(path))
    return "unknown" if found["unknown"] else (found["sass"], found["ptx"], found["needed"])


@pytest.fixture
def read(tmp_path):
    def call(content):
        (tmp_path / "file").write_bytes(content)
        try:
            return summary(tmp_path / "file")
        except Refusal:
            return "refused"

    return call


def test_a_library(read):
    assert read(gpu_library(CODE, NEEDS)) == FOUND
    assert read(gpu_library()) == ([], [], [])


def test_containers_may_be_aligned_but_a_hole_is_damage(read):
    code = fatbin(["sm_80"]).ljust(256, b"\0") + fatbin(["sm_110"]).ljust(256, b"\0")
    assert read(gpu_library(code, alignment=256)) == (["sm_80", "sm_110"], [], [])
    assert read(gpu_library(code)) == "refused"


def test_a_wheel_and_its_folder_agree_also_on_python_3_6(tmp_path):
    files = {
        "torch/lib/libtorch_cuda.so": gpu_library(CODE, NEEDS),
        "torch/lib/libc10.so": gpu_library(fatbin(["sm_53"])),
        "torch/lib/libscript.so": "/* GNU ld script */\nGROUP ( libc10.so )\n",
        "torch/lib/libc10.so.1-gdb.py": "",
    }
    paths = [make_wheel(tmp_path, NAME, files), write_tree(tmp_path / "folder", files)]
    program = f"import json, sys; from {binaries.__name__} import *; print(json.dumps(binary_info(sys.argv[1], '8.7')))"
    for path in paths:
        old = run(BUILD / "python/3.6/bin/python", "-Bc", program, path, env={"PYTHONPATH": f"{PROJECT}/collections"})
        assert json.loads(old.stdout) == binary_info(str(path), "sm_87")
        assert summary(path) == (["sm_53", *FOUND[0]], ["sm_87"], ["libcudart.so.12"])
    assert json.loads(old.stdout)["verdict"] == "exact"


def test_a_folder_names_what_it_cannot_read_and_goes_on(tmp_path):
    good = gpu_library(fatbin(["sm_90"]))
    write_tree(
        tmp_path, {"good.so": good, "cut.so": good[:99], "\udcff.so": "", "gone.so": Path("x"), "loop": Path(".")}
    )
    os.mkfifo(tmp_path / "pipe.so")
    found = binary_info(str(tmp_path), "8.7")
    assert (found["sass"], found["verdict"]) == (["sm_90"], "unknown")
    assert found["unknown"] == [
        "cut.so: it is cut short or damaged",
        "gone.so: it cannot be read (No such file or directory)",
        "pipe.so: it is not a regular file",
        "\ufffd.so: it is not an ELF file",
    ]


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent", "No such file"), ("text", "neither an ELF file nor a wheel"), ("cut", "wheel that is cut short")],
)
def test_other_paths_are_refused(tmp_path, name, message):
    write_tree(tmp_path, {"text": "<html>", "cut": b"PK\3\4"})
    with pytest.raises(Refusal, match=message):
        binary_info(str(tmp_path / name))


@pytest.mark.parametrize(
    ("module", "limit", "path"),
    [(binaries, "MAX_UNPACKED_BYTES", NAME), (binaries, "MAX_FOLDER_ENTRIES", "."), (_fatbin, "MAX_HEADERS", "a.so")],
)
def test_oversized_input_is_refused(tmp_path, monkeypatch, module, limit, path):
    torch_wheel(write_tree(tmp_path, {"a.so": gpu_library(CODE)}), NAME)
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(Refusal, match="than the limit of"):
        binary_info(str(tmp_path / path))


def garbled(content, rng, start=0, end=None):
    content = bytearray(content)
    for _ in range(rng.choice([1, 1, 2, 8])):
        count = rng.choice([1, 1, 4, 8])
        at = rng.randrange(start, (end or len(content)) - count + 1)
        content[at : at + count] = rng.choice([rng.randbytes(count), bytes(count), b"\xff" * count])
    return bytes(content)


def test_a_cut_file_is_always_refused(read, tmp_path):
    library = gpu_library(CODE, NEEDS)
    for whole in (library, make_wheel(tmp_path, NAME, {"torch/a.so": library}).read_bytes()):
        assert {read(whole[:size]) for size in random.Random(1).sample(range(len(whole)), 400)} == {"refused"}


@pytest.mark.filterwarnings("ignore:Overlapped entries")
def test_a_garbled_wheel_gives_the_truth_or_an_error(read, tmp_path):
    rng, wheel = random.Random(2), make_wheel(tmp_path, NAME, {"torch/a.so": gpu_library(CODE, NEEDS)}).read_bytes()
    assert {str(read(garbled(wheel, rng))) for _ in range(3000)} == {"refused", str(FOUND)}


def test_a_garbled_library_never_passes_for_one_without_gpu_code(read):
    """A library has no checksum, so a changed name or number can go unnoticed, but damage must not hide its code."""
    rng, library = random.Random(3), gpu_library(CODE, NEEDS)
    answers = [read(garbled(library, rng)) for _ in range(3000)]
    assert "refused" in answers
    assert FOUND in answers
    assert all(answer == "refused" or answer[0] for answer in answers)


def test_garbled_structure_in_the_gpu_code_gives_the_truth_or_an_error(read):
    rng, library = random.Random(4), gpu_library(CODE, NEEDS)
    start = library.index(CODE)
    # The first container's header with its first entry's sizes, and the second container's header.
    for span in ((0, 16), (20, 32), (232, 248)):
        for _ in range(300):
            assert read(garbled(library, rng, start + span[0], start + span[1])) in ("refused", FOUND)


@pytest.mark.parametrize(("offset", "value"), [(4, 2), (16, 4), (44, 0), (44, 999), (58, 0x30)])
def test_a_version_kind_architecture_or_variant_that_is_not_known_is_not_guessed(read, offset, value):
    assert read(gpu_library(CODE[:offset] + struct.pack("<H", value) + CODE[offset + 2 :])) == "refused"


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_any_part_of_a_zip_member_can_be_read_in_any_order(method):
    rng, archive = random.Random(5), io.BytesIO()
    content = b"".join(rng.randbytes(400_000) + bytes(rng.randrange(3_000_000)) for _ in range(4))
    with zipfile.ZipFile(archive, "w", method) as writer:
        writer.writestr("a", content)
    member = zip_member.ZipMember(archive, writer.getinfo("a"))
    for offset in [len(content) - 1, 0, len(content), *rng.sample(range(len(content)), 100)]:
        count = rng.choice([0, 48, 200_000])
        assert member.read_at(offset, count) == content[offset : offset + count]


@pytest.mark.parametrize(
    ("archs", "board", "verdict"),
    [
        ("sm_72 sm_87", "8.7", "exact"),
        ("sm_110a", "11.0", "exact"),
        ("sm_80 sm_90 sm_110", "8.7", "unproven"),
        ("sm_70", "7.2", "unproven"),
        ("compute_87", "8.7", "unproven"),
        ("sm_50 compute_50", "11.0", "unproven"),
        ("sm_101", "11.0", "unproven"),
        ("compute_100f", "10.3", "unproven"),
        ("sm_72 sm_89 sm_90 compute_90", "8.7", "none"),
        ("sm_53", "6.2", "none"),
        ("sm_100 sm_120 compute_120", "11.0", "none"),
        ("compute_90a compute_100f", "11.0", "none"),
        ("sm_100a", "10.3", "none"),
        ("", "8.7", "no_gpu_code"),
    ],
)
def test_the_verdict(archs, board, verdict):
    code, capability = from_archs(archs.split()), parse_capability(board)
    assert code.verdict(capability) == verdict
    in_doubt = "unknown" if verdict in ("none", "no_gpu_code") else verdict
    assert code._replace(unknown=["a.so: damaged"]).verdict(capability) == in_doubt


def test_spellings_of_a_capability():
    assert [parse_capability(text) for text in ("8.7", "87", " SM_87", "11.0", "sm_110")] == [87, 87, 87, 110, 110]
    for text in ("11", "8", "8.7.1", "Orin"):
        with pytest.raises(Refusal, match="not a compute capability"):
            parse_capability(text)


def check(wheel, capability):
    return inspection.check_gpu_code(WheelName.parse(NAME), wheel, capability, Store(wheel.parent / "store"))


def test_preflight_refuses_only_a_wheel_whose_own_code_cannot_run(tmp_path):
    vendored = {"torch.libs/libnvjpeg.so.12": gpu_library(fatbin(["sm_72"]))}
    wheel = torch_wheel(tmp_path, NAME, archs=["sm_80", "sm_110"], files=vendored)
    assert check(wheel, "8.7") is check(wheel, "11.0") is None
    with pytest.raises(Refusal, match="GPU, sm_72, can run: it was built for sm_80, sm_110"):
        check(wheel, "7.2")
    in_doubt = torch_wheel(tmp_path, NAME, archs=["sm_80"], files={"torch/odd.so": "odd"})
    assert "not known. torch/odd.so: it is not an ELF file" in check(in_doubt, "7.2")


def test_a_package_whose_folder_has_another_name_is_looked_into_too(tmp_path):
    name = "onnxruntime_gpu-1.0-cp310-cp310-linux_aarch64.whl"
    files = {"onnxruntime/capi/libcuda_provider.so": ["sm_80"], "onnxruntime_gpu.libs/libnvjpeg.so.12": ["sm_72"]}
    wheel = make_wheel(tmp_path, name, {path: gpu_library(fatbin(archs)) for path, archs in files.items()})
    with pytest.raises(Refusal, match=r"GPU, sm_72, can run: it was built for sm_80\."):
        inspection.check_gpu_code(WheelName.parse(name), wheel, "7.2", Store(tmp_path / "store"))


def test_a_fleet_inflates_a_library_once_and_only_if_it_must(tmp_path, monkeypatch):
    inflated = []

    def counting(archive, member):
        inflated.append(member.filename)
        return zip_member.ZipMember(archive, member)

    monkeypatch.setattr(binaries, "ZipMember", counting)
    wheel = torch_wheel(tmp_path, NAME, archs=["sm_72", "sm_87"], files={"torch/big.so": gpu_library(CODE * 9)})
    for capability in ["7.2", "8.7"] * 15:
        check(wheel, capability)
    assert inflated == ["torch/lib/libtorch_cuda.so"]
    check(wheel, "11.0")
    assert inflated[1:] == ["torch/big.so"]
