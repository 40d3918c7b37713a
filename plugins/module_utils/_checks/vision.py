"""Checks that need torchvision."""

import contextlib
import copy
import ctypes
import functools
import glob
import importlib
import io
import math
import os
import struct
import zlib
from typing import Any, Iterator, List, Tuple

from .tools import EXACT, Bench, Verdict, error_text, import_optional

OPS_NOT_LOADED = "torchvision-ops-not-loaded"
# TF32's rounding adds up over the layers: simulated on the CPU, to 0.2 percent. No GPU was tried, hence the room.
NETWORK_TOLERANCE = 5e-2
# MobileNetV2's expansion, channels, blocks and stride. Tracing takes long, so only one stage repeats its block.
_STAGES = [[1, 16, 1, 1], [6, 24, 2, 2], [6, 32, 1, 2], [6, 64, 1, 2], [6, 96, 1, 1], [6, 160, 1, 2], [6, 320, 1, 1]]


def _torchvision() -> Any:
    return importlib.import_module("torchvision")


def _loader_error(pattern: str) -> str:
    """Why one of torchvision's libraries does not load, or nothing. torchvision itself swallows the error."""
    spec = importlib.import_module("importlib.util").find_spec("torchvision")
    folder = os.path.dirname(spec.origin)
    libraries = glob.glob(os.path.join(glob.escape(folder), pattern))
    if not libraries:
        return f"There is no {pattern} in {folder}"
    try:
        ctypes.CDLL(libraries[0])
    except OSError as error:
        return f"OSError: {error}"
    return ""


def _blame_operators(error: Exception) -> None:
    text = error_text(error)
    problem = _loader_error("_C*.so") if "torchvision::" in text or "custom C++ ops" in text else ""
    if problem:
        raise Verdict("failed", f"{text}\n{problem}", OPS_NOT_LOADED)


def import_torchvision(bench: Bench) -> None:
    try:
        bench.facts["torchvision"] = str(import_optional("torchvision").__version__)
    except RuntimeError as error:
        _blame_operators(error)
        raise


def nms(bench: Bench) -> None:
    """Box 0 overlaps the better box 1 by 0.81. Box 3 overlaps the better box 2 by only a third."""
    boxes = bench.tensor([[0, 0, 10, 10], [1, 1, 10, 10], [20, 20, 30, 30], [25, 20, 35, 30]])
    try:
        kept = _torchvision().ops.nms(boxes, bench.tensor([0.8, 0.9, 0.7, 0.6]), 0.5)
    except Exception as error:
        _blame_operators(error)
        raise
    bench.compare("the list of boxes that NMS keeps", kept, [1, 2, 3], EXACT)


@contextlib.contextmanager
def _one_thread(torch: Any) -> Iterator[None]:
    """In float64 each channel is a task of its own, and on busy cores OpenMP's threads mostly wait for each other."""
    threads = torch.get_num_threads()
    if "backend: OpenMP" not in torch.__config__.parallel_info():  # torch's own pool cannot be resized.
        yield
        return
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@functools.lru_cache(maxsize=None)
def _mobilenet(torch: Any) -> Tuple[Any, Any, Any]:
    """The model, an image, and the answer in float64 on the CPU without TorchScript."""
    torch.manual_seed(0)
    model = _torchvision().models.mobilenet_v2(num_classes=100, width_mult=0.25, inverted_residual_setting=_STAGES)
    model.eval()
    with torch.no_grad():
        # With torchvision's own weights the signal fades to nearly zero, and any answer would do.
        for weight in model.parameters():
            if weight.dim() > 1:
                limit = math.sqrt(4.5 / weight[0].numel())
                weight.uniform_(-limit, limit)
        image = torch.rand(1, 3, 64, 64) * 4 - 2
        with _one_thread(torch):
            return model, image, copy.deepcopy(model).double()(image.double())


def mobilenet(bench: Bench) -> None:
    torch = bench.torch
    if not hasattr(getattr(torch, "jit", None), "trace"):
        raise Verdict("skipped", "this torch has no TorchScript")
    model, image, expected = _mobilenet(torch)
    if bench.device != "cpu" and not torch.isfinite(expected).all():
        raise Verdict("skipped", "the CPU gave no finite answer to compare with")
    image = image.to(bench.device)
    with torch.no_grad():
        traced = torch.jit.trace(model.to(bench.device), image, check_trace=False)
        bench.compare("the output of a traced MobileNetV2", traced(image), expected, NETWORK_TOLERANCE)


def _png(colours: List[List[List[int]]]) -> bytes:
    """Rows of red, of green and of blue. torchvision 0.8 decodes no other kind."""

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">IIBBBBB", len(colours[0][0]), len(colours[0]), 8, 2, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + b"".join(map(bytes, zip(*rows))) for rows in zip(*colours)))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + pixels) + chunk(b"IEND")


def _jpeg() -> bytes:
    """One grey block whose only coefficient is 512, so that every pixel is 128 + 512 / 8."""

    def segment(marker: int, *body: int) -> bytes:
        return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + bytes(body)

    one_code = [1] + [0] * 15
    segments = [
        segment(0xDB, 0, *[1] * 64),  # Quantisation: none.
        segment(0xC0, 8, 0, 8, 0, 8, 1, 1, 0x11, 0),  # 8 x 8 pixels of one channel.
        segment(0xC4, 0x00, *one_code, 10),  # The bit 0 means: a first coefficient of 10 bits follows.
        segment(0xC4, 0x10, *one_code, 0),  # After that it means: end of block.
        segment(0xDA, 1, 1, 0, 0, 63, 0),
    ]
    return b"\xff\xd8" + b"".join(segments) + struct.pack(">H", 0b0_1000000000_0_1111) + b"\xff\xd9"


def _decode(bench: Bench, data: bytes) -> Any:
    torchvision = _torchvision()
    if hasattr(getattr(torchvision, "io", None), "decode_image"):
        return torchvision.io.decode_image(bench.tensor(list(data), "uint8"))
    image = importlib.import_module("PIL.Image").open(io.BytesIO(data))
    return (torchvision.transforms.functional.to_tensor(image) * 255).round()


def image_decoding(bench: Bench) -> None:
    """A missing decoder is a warning: most programs read images with Pillow or OpenCV."""
    gradient = [[[0, 50, 100], [150, 200, 255]], [[10, 60, 110], [160, 210, 245]], [[20, 70, 120], [170, 220, 235]]]
    missing = []
    for name, data, pixels in (("PNG", _png(gradient), gradient), ("JPEG", _jpeg(), [[[192] * 8] * 8])):
        try:
            decoded = _decode(bench, data)
        except Exception as error:
            missing.append(f"torchvision cannot decode a {name}: {error_text(error)}")
            continue
        bench.compare(f"a decoded {name}", decoded, pixels, EXACT)
    if missing:
        reason = "\n".join([*missing, _loader_error("image*.so")]).strip()
        raise Verdict("warning", reason, "torchvision-image-extension")
