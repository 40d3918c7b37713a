"""Stand-ins for the Jetson wheels and archives, which cannot be had without NVIDIA's hosts or run without a Jetson."""

import base64
import copy
import hashlib
import io
import re
import struct
import tarfile
import tempfile
import zipfile
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import yaml

from simulator import PROJECT, run, write_tree
from simulator.stand_ins.debs import shared_library

# It loads its libraries by soname, as the real one does, and has no GPU.
TORCH = """\
import ctypes, types
from . import version
from .version import __version__
for soname in {needs!r}:
    ctypes.CDLL(soname)
cuda = types.SimpleNamespace(is_available=lambda: False)
"""
NEEDS = {
    "11.4": ["libcudart.so.11.0", "libcudnn.so.8", "libopenblas.so.0", "libmpi.so.40", "libomp.so.5"],
    "12.6": ["libcudart.so.12", "libcudnn.so.9", "libopenblas.so.0"],
}
JETSON_ARCHS = ("sm_53", "sm_62", "sm_72", "sm_87", "sm_110")
SONAMES = {"libcusparse_lt": "libcusparseLt.so.0", "libcudss": "libcudss.so.0", "libcusolver": "libcusolver.so.11"}


def fatbin(archs):
    """The headers that nvcc writes for archs such as sm_87 or compute_90a, around no kernel at all."""
    entries = b""
    for kind, number, variant in re.findall(r"(sm|compute)_(\d+)(\w?)", " ".join(archs)):
        flags = {"": 0, "a": 0x100000, "f": 0x200000}[variant]
        entries += struct.pack("<H2xIQ12xI8xQ16x8x", 1 + (kind == "sm"), 64, 8, int(number), flags)
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entries)) + entries


@cache
def gpu_library(code=b"", needs=(), alignment=8):
    """A library, made by the real linker, with code as its .nv_fatbin. cuda_tools makes one with kernels."""
    with tempfile.TemporaryDirectory() as folder:
        write_tree(folder, {"code": code, **{soname: shared_library(soname) for soname in needs}})
        source = f'.section .nv_fatbin,"a"\n.balign {alignment}\n.incbin "code"\n'
        source = f'{source}.section .nvFatBinSegment,"aw"\n.quad 0\n' if code else ""
        link = ["-shared", "-nostdlib", "-s", "-Wl,--no-as-needed,-z,noseparate-code,-z,norelro", *needs]
        run("gcc", *link, "-xassembler", "-", "-o", "made", input=source, cwd=folder)
        return Path(folder, "made").read_bytes()


def _library_for(filename, archs):
    library = gpu_library(fatbin(archs) if archs else b"")
    return library[:18] + b"\xb7\0" + library[20:] if "aarch64" in filename else library


def sha256(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def make_wheel(folder, filename, files=None, requires=(), version=None, tag=None):
    name, named_version, *_ = filename.split("-")
    version = version or named_version
    info = f"{name}-{version}.dist-info"
    tag = tag or "-".join(filename.removesuffix(".whl").split("-")[-3:])
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    contents = {
        f"{name}/__init__.py": f"__version__ = {version!r}\n",
        **(files or {}),
        f"{info}/METADATA": metadata + "".join(f"Requires-Dist: {line}\n" for line in requires),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: tests\nRoot-Is-Purelib: false\nTag: {tag}\n",
    }
    path = Path(folder, filename)
    path.parent.mkdir(parents=True, exist_ok=True)
    record = f"{info}/RECORD,,\n"
    with zipfile.ZipFile(path, "w") as wheel:
        for member, content in ((member, each) for member, each in contents.items() if each is not None):
            data = content.encode() if isinstance(content, str) else content
            wheel.writestr(zipfile.ZipInfo(member), data, zipfile.ZIP_DEFLATED, 1)
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
            record += f"{member},sha256={digest},{len(data)}\n"
        wheel.writestr(zipfile.ZipInfo(f"{info}/RECORD"), record)
    return path


def torch_wheel(
    folder, filename, cuda="12.6", needs=(), files=None, requires=("typing-extensions",), archs=JETSON_ARCHS, **options
):
    version = options.get("version") or filename.split("-")[1]
    contents = {
        "torch/__init__.py": TORCH.format(needs=list(needs)),
        "torch/version.py": f"__version__ = {version!r}\ncuda = {cuda!r}\n",
        **({"torch/lib/libtorch_cuda.so": _library_for(filename, archs)} if cuda else {}),
    }
    return make_wheel(folder, filename, {**contents, **(files or {})}, requires, **options)


def more_of_torch(needs=()):
    """Files for torch_wheel, with what ultralytics touches as it is imported."""
    names = "jit, save, set_printoptions = types.SimpleNamespace(TracerWarning=Warning), None, dict"
    return {
        "torch/__init__.py": TORCH.format(needs=list(needs)) + names,
        "torch/distributed.py": "is_available = bool",
        "torch/nn/__init__.py": "Module = object",
        "torch/nn/functional.py": "",
        "torch/nn/utils/fusion.py": "fuse_conv_bn_weights = None",
        "torch/utils/_pytree.py": "tree_flatten = None",
    }


def torchvision_wheel(folder, filename, torch="torch", cuda=True, archs=JETSON_ARCHS):
    files = {
        "torchvision/__init__.py": f"import numpy, PIL, torch\n__version__ = {filename.split('-')[1]!r}\n",
        "torchvision/_C.so": _library_for(filename, archs if cuda else ()),
    }
    return make_wheel(folder, filename, files, ["numpy", torch, "pillow (!=8.3.*,>=5.3.0)"])


def library_archive(folder, filename, soname):
    path = Path(folder, filename)
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:xz") as archive:
        for name, data in ((f"lib/stubs/{soname}.1.2", b"stub"), (f"lib/{soname}.1.2", shared_library(soname))):
            member = tarfile.TarInfo(f"archive/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
        link = tarfile.TarInfo(f"archive/lib/{soname}")
        link.type, link.linkname = tarfile.SYMTYPE, f"{soname}.1.2"
        archive.addfile(link)
    return path


def pair_entry(folder, python, version="2.3.0", cuda="12.6", **torch_options):
    """An entry of the user's own, for wheels on the controller."""
    tag = "cp{0}-cp{0}{1}-linux_x86_64".format(python.replace(".", ""), "m" * (python == "3.6"))
    torch = torch_wheel(folder, f"torch-{version}-{tag}.whl", cuda, **torch_options)
    vision = torchvision_wheel(folder, f"torchvision-0.18.0-{tag}.whl")
    return {"cuda": cuda or "none", "torch": {"path": str(torch)}, "torchvision": {"path": str(vision)}}


def shipped_entry(torch_version):
    entries = yaml.safe_load((PROJECT / "plugins/plugin_utils/data/version_map.yml").read_text())["entries"]
    return copy.deepcopy(next(e for e in entries if e["torch"]["filename"].startswith(f"torch-{torch_version}")))


def rehosted_entry(torch_version, folder, host, keep_hashes=False):
    """A shipped entry with only its host, hashes and CPU tag changed, and stand-ins in the folder that host serves."""
    entry = shipped_entry(torch_version)

    def rehost(file, make):
        paths = [urlsplit(url).path.replace("aarch64.whl", "x86_64.whl") for url in file["urls"]]
        file["urls"] = [host + path for path in paths]
        if "filename" in file:
            file["filename"] = file["filename"].replace("aarch64", "x86_64")
        served = Path(folder, unquote(paths[0]).lstrip("/"))
        made = make(served.parent, served.name)
        if not keep_hashes:
            file["sha256"] = sha256(made)

    def soname(filename):
        return SONAMES[filename.split("-")[0]]

    needs = NEEDS[entry["cuda"]] + [soname(Path(file["urls"][0]).name) for file in entry.get("libraries", [])]
    version = entry["torch"].get("version")
    files = more_of_torch(needs)
    rehost(entry["torch"], lambda *place: torch_wheel(*place, entry["cuda"], needs, files, version=version))
    # The worst case: a torchvision that pins the release which NVIDIA's torch is only a snapshot of.
    pin = f"torch (=={torch_version.removesuffix('a0')})"
    rehost(entry["torchvision"], lambda *place: torchvision_wheel(*place, torch=pin))
    for library in entry.get("libraries", []):
        rehost(library, lambda place, name: library_archive(place, name, soname(name)))
    return entry
