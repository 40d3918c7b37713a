"""Stand-ins for the Jetson builds of torchaudio, onnxruntime-gpu and TensorRT's bindings."""

from simulator.stand_ins.debs import build_deb
from simulator.stand_ins.vendor import offer
from simulator.stand_ins.wheels import fatbin, gpu_library, make_wheel, sha256

# By the first number of L4T: the Python, the GPU, the versions of the three, and the libraries that they link.
LINES = {
    "35": ("3.8", "sm_72", ("2.1.0", "1.16.0", "8.5.2"), ("libcudart.so.11.0", "libcudnn.so.8")),
    "36": ("3.10", "sm_87", ("2.5.0", "1.23.0", "10.3.0"), ("libcudart.so.12", "libcudnn.so.9")),
}
ONNXRUNTIME = "__version__ = {version!r}\ndef get_available_providers():\n    return {providers!r}\n"


def onnxruntime_wheel(folder, version, tag="py3-none-any", library=None):
    """Without a library, the CPU's."""
    providers = [*(["CUDAExecutionProvider"] if library else []), "CPUExecutionProvider"]
    name = "onnxruntime_gpu" if library else "onnxruntime"
    files = {"onnxruntime/__init__.py": ONNXRUNTIME.format(version=version, providers=providers)}
    files |= {"onnxruntime/capi/libonnxruntime_providers_cuda.so": library} if library else {}
    return make_wheel(folder, f"{name}-{version}-{tag}.whl", {f"{name}/__init__.py": None, **files}, ["numpy"])


def package_rows(line, folder, host=None):
    """Rows for jetson_pytorch_wheels, with their files in the folder, which the host serves."""
    python, arch, (audio, onnx, _), needs = LINES[line]
    tag, library = "cp{0}-cp{0}-linux_x86_64".format(python.replace(".", "")), gpu_library(fatbin([arch]), needs)
    files = {"torchaudio/__init__.py": f"import torch\n__version__ = {audio!r}\n", "torchaudio/lib/ops.so": library}
    wheels = {
        "torchaudio": make_wheel(folder, f"torchaudio-{audio}-{tag}.whl", files, [f"torch (=={audio})"]),
        "onnxruntime-gpu": onnxruntime_wheel(folder, onnx, tag, library),
    }
    places = {name: {"url": f"{host}/{path.name}"} if host else {"path": str(path)} for name, path in wheels.items()}
    return [{"l4t": line, name: {**places[name], "sha256": sha256(path)}} for name, path in wheels.items()]


def offer_tensorrt(board, line):
    """The board's apt source gains python3-libnvinfer."""
    python, _, (_, _, version), _ = LINES[line]
    module = {f"/opt/python/lib/python{python}/site-packages/tensorrt/__init__.py": f"__version__ = {version!r}\n"}
    offer(board, lambda folder: build_deb(folder, "python3-libnvinfer", f"{version}-1", module))


def widen_cv2(board):
    """With the names that ultralytics uses as it is imported."""
    names = "IMREAD_COLOR = 1; imshow = setNumThreads = id"
    board.root(f"for file in /opt/python/lib/python3.*/site-packages/cv2/__init__.py; do echo '{names}' >> $file; done")
