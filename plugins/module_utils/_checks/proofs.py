"""Runs a kernel through each GPU package, under the Python that is being checked."""

import importlib
import math
import re
from pathlib import Path
from typing import Any, Callable, Dict, Optional

from .tools import TF32, Bench, Verdict, WrongNumbers, error_text

_CUDA_PROVIDER = "CUDAExecutionProvider"
_WRONG_BUILD = "onnxruntime-gpu-wrong-build"


def _expect(what: str, got: Any, expected: float) -> None:
    if not abs(float(got) - expected) <= TF32 * abs(expected):
        raise WrongNumbers(f"{what} is {float(got):.8g}, not {expected:.8g}")


def torchaudio() -> None:
    """Spectrograms are plain torch. This has kernels of torchaudio's own: two paths of three even choices of three."""
    bench, functional = Bench("cuda", {}), importlib.import_module("torchaudio.functional")
    targets, frames, labels = (bench.tensor(values, "int32") for values in ([[1]], [2], [1]))
    loss = functional.rnnt_loss(bench.tensor([[[[0.0] * 3] * 2] * 2]), targets, frames, labels, blank=0)
    _expect("a transducer's loss", loss.cpu(), -math.log(2 / 27))


def _convolution_model() -> bytes:
    """In ONNX's protocol buffer, opset 11. A convolution, so that cuDNN runs."""

    def field(number: int, *parts: bytes) -> bytes:
        return bytes([number << 3 | 2, sum(map(len, parts))]) + b"".join(parts)

    def tensor(name: bytes, side: int) -> bytes:
        shape = field(2, *(field(1, bytes([8, size])) for size in (1, 1, side, side)))
        return field(1, name) + field(2, field(1, b"\x08\x01", shape))

    node = field(1, field(1, b"x"), field(1, b"w"), field(2, b"y"), field(4, b"Conv"))
    graph = [node, field(2, b"g"), field(11, tensor(b"x", 4)), field(11, tensor(b"w", 3)), field(12, tensor(b"y", 2))]
    return b"\x08\x06" + field(7, *graph) + field(8, b"\x10\x0b")


def onnxruntime() -> None:
    """It gives the right numbers on the CPU too, and may move there as it loads or as it runs."""
    ones = importlib.import_module("numpy").ones
    session = importlib.import_module("onnxruntime").InferenceSession(_convolution_model(), providers=[_CUDA_PROVIDER])
    (answer,) = session.run(None, {"x": ones((1, 1, 4, 4), "float32"), "w": ones((1, 1, 3, 3), "float32")})
    _expect("the sum of a convolution", answer.sum(), 36)
    if session.get_providers()[0] != _CUDA_PROVIDER:
        raise Verdict("failed", "onnxruntime fell back to the CPU, without an error", _WRONG_BUILD)


def tensorrt() -> None:
    """It imports even where it cannot build for this GPU, and a failed build returns None."""
    trt = importlib.import_module("tensorrt")
    trt.nptype(trt.float32)  # Before 8.6, this fails with numpy 1.24.
    builder = trt.Builder(trt.Logger(trt.Logger.WARNING))
    network = builder.create_network(int(int(trt.__version__.split(".")[0]) < 10))  # 1 is an explicit batch.
    layer = network.add_activation(network.add_input("x", trt.float32, (1, 1, 4, 4)), trt.ActivationType.RELU)
    network.mark_output(layer.get_output(0))
    build = getattr(builder, "build_serialized_network", None) or builder.build_engine
    if build(network, builder.create_builder_config()) is None:
        raise Verdict("failed", "TensorRT built no engine for this GPU")


def cupy() -> None:
    """The first is compiled by NVRTC, and the second is cuBLAS's."""
    arrays = importlib.import_module("cupy")
    _expect("a sum of squares", (arrays.arange(4) ** 2).sum(), 14)
    _expect("the sum of a product", (arrays.ones((2, 2), "float32") @ arrays.ones((2, 2), "float32")).sum(), 8)


def pycuda() -> None:
    """Its kernels are compiled by the nvcc on the PATH."""
    importlib.import_module("pycuda.autoinit")
    ones = importlib.import_module("pycuda.gpuarray").to_gpu(importlib.import_module("numpy").ones(4, "float32"))
    _expect("the sum of a doubled array", (ones * 2).get().sum(), 8)


def torch2trt() -> None:
    """It carries on past what it cannot convert, so the answers are compared."""
    bench = Bench("cuda", {})
    bench.torch.manual_seed(0)
    model, image = bench.torch.nn.Conv2d(3, 4, 3).to("cuda").eval(), bench.torch.rand(1, 3, 8, 8).to("cuda")
    converted = importlib.import_module("torch2trt").torch2trt(model, [image])
    bench.compare("a converted convolution", converted(image), model(image).detach().cpu(), TF32)


def triton() -> None:
    bench = Bench("cuda", {})
    importlib.import_module("torch._dynamo").config.suppress_errors = False  # Otherwise it may run uncompiled.
    compiled = bench.torch.compile(lambda values: values.sin() + 1, fullgraph=True)
    bench.compare("a compiled function", compiled(bench.tensor([0.0, 1.0])), [1, math.sin(1) + 1], TF32)


def onnxruntime_build() -> None:
    providers = importlib.import_module("onnxruntime").get_available_providers()
    if _CUDA_PROVIDER not in providers:
        raise Verdict("failed", f"onnxruntime is a CPU-only build: it has {', '.join(providers)}", _WRONG_BUILD)


def cv2_gstreamer() -> None:
    """A package may have brought pip's along, while JetPack's is still the one that is imported."""
    cv2 = importlib.import_module("cv2")
    if not any(Path(str(cv2.__file__)).parents[1].glob("opencv_*.dist-info")):
        raise Verdict("skipped", f"pip's OpenCV is installed, and the one that is imported is {cv2.__file__}")
    if not re.search(r"GStreamer:\s*YES", cv2.getBuildInformation()):
        reason = f"The cv2 in {cv2.__file__} has no GStreamer, and hides JetPack's"
        raise Verdict("failed", reason, "pip-opencv-shadows-jetpack")


_PROOFS = (torchaudio, onnxruntime, tensorrt, cupy, pycuda, torch2trt, triton, onnxruntime_build, cv2_gstreamer)
PROOFS: Dict[str, Callable[[], None]] = {proof.__name__: proof for proof in _PROOFS}


def run_proof(name: str) -> Dict[str, Optional[str]]:
    try:
        PROOFS[name]()
        return {"status": "passed", "reason": None, "known_failure": None}
    except Verdict as verdict:
        return {"status": verdict.status, "reason": verdict.reason, "known_failure": verdict.known_failure}
    except BaseException as error:
        return {"status": "failed", "reason": error_text(error), "known_failure": None}
