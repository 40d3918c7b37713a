"""Checks of torch's own arithmetic. No expected value comes from the routine that is being checked."""

import functools
import itertools
import math
import platform
import random
import re
from typing import Any, Callable, Dict, List, Sequence, Tuple

from .build import MAGMA_UNUSED
from .tools import EXACT, FLOAT32, FP16, TF32, Bench, Verdict, WrongNumbers, error_text, import_optional

_LEFT_OUT = re.compile(r"(MAGMA|LAPACK) library not found|(compiling PyTorch with|Install) (MAGMA|LAPACK)", re.I)


def _integers(seed: int, count: int, limit: int) -> List[int]:
    return random.Random(seed).choices(range(-limit, limit + 1), k=count)


def matmul(bench: Bench) -> None:
    """left[i, k] is a[i] + b[k] and right[k, j] is c[k] + d[j], so the product has a closed form.

    The factors fit TF32 and every partial sum fits float32, so no order of summing rounds anything.
    """
    torch, size = bench.torch, 1024
    a, b, c, d = (_integers(seed, size, 7) for seed in range(4))
    rows, columns = torch.tensor(a).view(-1, 1), torch.tensor(d)
    product = bench.tensor(rows + torch.tensor(b)) @ bench.tensor(torch.tensor(c).view(-1, 1) + columns)
    expected = rows * (columns * size + sum(c)) + (columns * sum(b) + sum(b[k] * c[k] for k in range(size)))
    bench.compare("a 1024 x 1024 matrix product", product, expected, 1e-6)


# Tensor cores need channels in multiples of 8.
BATCH, CHANNELS, SIDE, KERNEL, OUT_SIDE = 2, 8, 7, 3, 5


@functools.lru_cache(maxsize=None)
def _convolution_in_integers() -> Tuple[List[int], ...]:
    """Flat lists: images, weights and the output's gradient; then the output and the gradients of the first two."""
    images = _integers(0, BATCH * CHANNELS * SIDE**2, 2)
    weights = _integers(1, CHANNELS**2 * KERNEL**2, 1)
    upstream = _integers(2, BATCH * CHANNELS * OUT_SIDE**2, 1)
    output, image_gradient, weight_gradient = ([0] * len(each) for each in (upstream, images, weights))
    taps = itertools.product(range(CHANNELS), range(KERNEL), range(KERNEL))
    offsets = [(channel * SIDE + down) * SIDE + right for channel, down, right in taps]
    places = itertools.product(range(BATCH), range(CHANNELS), range(OUT_SIDE), range(OUT_SIDE))
    for place, (image, channel, y, x) in enumerate(places):
        corner = (image * CHANNELS * SIDE + y) * SIDE + x
        for weight, offset in enumerate(offsets, channel * len(offsets)):
            output[place] += images[corner + offset] * weights[weight]
            image_gradient[corner + offset] += upstream[place] * weights[weight]
            weight_gradient[weight] += upstream[place] * images[corner + offset]
    return images, weights, upstream, output, image_gradient, weight_gradient


def _convolve_both_ways(bench: Bench, dtype: str, tolerance: float) -> None:
    *given, expected, image_gradient, weight_gradient = _convolution_in_integers()
    images = bench.tensor(given[0], dtype).view(BATCH, CHANNELS, SIDE, SIDE).requires_grad_()
    weights = bench.tensor(given[1], dtype).view(CHANNELS, CHANNELS, KERNEL, KERNEL).requires_grad_()
    output = bench.torch.nn.functional.conv2d(images, weights)
    bench.compare(f"a {dtype} convolution", output.reshape(-1), expected, tolerance)
    (output.float() * bench.tensor(given[2]).view_as(output)).sum().backward()
    bench.compare(f"a {dtype} convolution's input gradient", images.grad.reshape(-1), image_gradient, tolerance)
    bench.compare(f"a {dtype} convolution's weight gradient", weights.grad.reshape(-1), weight_gradient, tolerance)


def convolution(bench: Bench) -> None:
    torch = bench.torch
    ones = torch.nn.functional.conv2d(bench.tensor(torch.ones(1, 3, 160, 240)), bench.tensor(torch.ones(1, 3, 3, 3)))
    bench.compare("a convolution of ones", ones, torch.full((1, 1, 158, 238), 27.0), TF32)
    _convolve_both_ways(bench, "float32", TF32)


def fp16_convolution(bench: Bench) -> None:
    try:
        _convolve_both_ways(bench, "float16", FP16)
    except RuntimeError as error:
        if bench.device == "cpu" and re.search(r"not (implemented|supported).*Half", str(error)):
            raise Verdict("skipped", f"this torch has no FP16 convolution on the CPU: {error_text(error)}") from None
        raise


def functions(bench: Bench) -> None:
    """Enough values to reach the vector code, which GCC 7 and 8 compile wrongly for Arm."""
    torch = bench.torch
    values = [step / 8 for step in range(-16, 16)]
    given = bench.tensor(values)
    try:
        for name in ("exp", "sin", "cos"):
            bench.compare(name, getattr(torch, name)(given), [getattr(math, name)(x) for x in values], FLOAT32)
        if hasattr(torch, "hypot"):
            bench.compare("hypot", torch.hypot(given, given), [math.hypot(x, x) for x in values], FLOAT32)
    except WrongNumbers as wrong:
        on_arm = bench.device == "cpu" and platform.machine() == "aarch64"
        if on_arm and re.search(r"GCC [78]\.", torch.__config__.show()):
            wrong.known_failure = "cpu-wrong-math-gcc-neon"
        raise


def upsampling(bench: Bench) -> None:
    """Bilinear upsampling reproduces (1 + y)(2 + x) exactly. The size fills blocks of 1024 threads."""
    torch = bench.torch

    def surface(side: int) -> Any:
        steps = torch.tensor([step / (side - 1) for step in range(side)], dtype=torch.float64)
        return ((1 + steps).view(-1, 1) * (2 + steps)).view(1, 1, side, side)

    large = torch.nn.functional.interpolate(bench.tensor(surface(32)), size=512, mode="bilinear", align_corners=True)
    bench.compare("bilinear upsampling to 512 x 512", large, surface(512), FLOAT32)


def _linalg_cases(bench: Bench) -> Dict[str, Tuple[Callable[[], Any], Sequence[Any]]]:
    torch, root = bench.torch, math.sqrt

    def routine(name: str, before_linalg: Callable[..., Any]) -> Any:
        return getattr(getattr(torch, "linalg", None), name, before_linalg)

    inv = routine("inv", lambda a: torch.inverse(a))
    solve = routine("solve", lambda a, b: torch.solve(b, a)[0])
    cholesky = routine("cholesky", lambda a: torch.cholesky(a))
    svd = routine("svd", lambda a: torch.svd(a))
    eigh = routine("eigh", lambda a: torch.symeig(a, eigenvectors=True))
    qr = routine("qr", lambda a: torch.qr(a))

    general = bench.tensor([[0, 2, 1], [1, 1, 0], [2, 0, 3]])  # It needs pivoting, and shows a transposition.
    inverse = [[value / 8 for value in row] for row in ([-3, 6, 1], [3, 2, -1], [2, -4, 2])]
    scales = (1, 2, 4, -1)  # Batches of more than two go to another library.
    symmetric = bench.tensor([[2, -1, 0], [-1, 2, -1], [0, -1, 2]])
    eigenvalues = [2 - root(2), 2, 2 + root(2)]
    return {
        "inverse": (lambda: inv(general), inverse),
        "batched inverse": (
            lambda: inv(torch.stack([general * scale for scale in scales])),
            [[[value / scale for value in row] for row in inverse] for scale in scales],
        ),
        "solve": (lambda: solve(general, bench.tensor([[7], [3], [11]])), [[1], [2], [3]]),
        "det": (lambda: torch.det(general).view(1), [-8]),
        "cholesky": (
            lambda: cholesky(symmetric),
            [[root(2), 0, 0], [-root(1 / 2), root(3 / 2), 0], [0, -root(2 / 3), root(4 / 3)]],
        ),
        "qr": (lambda: qr(symmetric)[1].diagonal().abs(), [root(5), root(14 / 5), 4 / root(14)]),
        "svd": (lambda: svd(symmetric)[1], eigenvalues[::-1]),
        "eigh": (lambda: eigh(symmetric)[0], eigenvalues),
    }


def linalg(bench: Bench) -> None:
    """A routine that the build leaves out is a warning: NVIDIA's own wheels have no MAGMA."""
    left_out = {}
    for name, (compute, expected) in _linalg_cases(bench).items():
        try:
            bench.compare(name, compute(), expected, TF32)
        except RuntimeError as error:
            if not _LEFT_OUT.search(str(error)):
                raise
            left_out[name] = error_text(error)
    if left_out:
        text = next(iter(left_out.values()))
        without_magma = MAGMA_UNUSED if bench.facts["magma"] == "unused" else "magma-missing"
        cause = without_magma if "MAGMA" in text.upper() else "cpu-lapack-missing"
        raise Verdict("warning", f"This torch cannot compute {', '.join(left_out)}: {text}", cause)


def training(bench: Bench) -> None:
    """Ten kinds of 28 x 28 image. The last layer starts at zero, which fixes the first loss and its gradient."""
    torch, nn = bench.torch, bench.torch.nn
    torch.manual_seed(0)
    labels = [*range(10), *range(6)]
    shapes = torch.randint(0, 2, (10, 1, 7, 7)).repeat_interleave(4, 2).repeat_interleave(4, 3)
    images, targets = bench.tensor(shapes[labels] * 2 - 1), bench.tensor(labels, "int64")
    last = nn.Linear(8 * 6 * 6, 10)
    nn.init.zeros_(last.weight)
    nn.init.zeros_(last.bias)
    model = nn.Sequential(nn.Conv2d(1, 8, 5), nn.ReLU(), nn.MaxPool2d(4), nn.Flatten(), last).to(bench.device)
    losses = []
    for step in range(12):
        model.zero_grad()
        loss = nn.functional.cross_entropy(model(images), targets)
        loss.backward()
        if step == 0:
            bench.compare("the first loss", loss, math.log(10), FLOAT32)
            gradient = [1 / 10 - labels.count(digit) / len(labels) for digit in range(10)]
            bench.compare("the first gradient", last.bias.grad, gradient, TF32)
        with torch.no_grad():  # torch.optim would import the whole compiler.
            for parameter in model.parameters():
                parameter -= 0.05 * parameter.grad
        losses.append(loss.item())
    if not 0 <= losses[-1] < losses[0] / 2:
        reason = f"the loss went from {losses[0]:.4g} to {losses[-1]:.4g} in {len(losses)} steps; it should halve"
        raise WrongNumbers(reason, has_nan=math.isnan(losses[-1]))


def numpy(bench: Bench) -> None:
    values = [[0.5, -1.0, 2.0], [3.0, 4.25, -5.0]]
    array = import_optional("numpy").array(values, dtype="float32")
    tensor = bench.torch.from_numpy(array).to(bench.device)
    bench.compare("a tensor from numpy", tensor, values, EXACT)
    back = (tensor * 2).cpu().numpy().tolist()
    bench.compare("an array from torch", bench.torch.tensor(back), [[2 * x for x in row] for row in values], EXACT)
