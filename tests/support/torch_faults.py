"""Faults to put into a real torch, and a GPU that is really the CPU. Runs under that torch's Python, from 3.6 on.

As a program, it runs a check under each of the faults and prints the results as JSON.
"""

import contextlib
import importlib
import json
import sys
from unittest import mock

NAN = float("nan")
CONV, BACKWARD = "torch.nn.functional.conv2d", "torch.Tensor.backward"


def wrap(target, wrapper):
    """A patch that calls wrapper(original, ...) in place of target."""
    package, *path, name = target.split(".")
    owner = importlib.import_module(package)
    for part in path:
        owner = getattr(owner, part)
    original = getattr(owner, name)
    return mock.patch.object(owner, name, lambda *given, **named: wrapper(original, *given, **named))


def spoil(target, change):
    return wrap(target, lambda original, *given, **named: change(original(*given, **named)))


def raising(target, error):
    def fail(*_, **__):
        raise error

    return wrap(target, fail)


def last_value_plus(amount):
    def change(tensor):
        values = tensor.contiguous().clone()
        values.view(-1)[-1] += amount
        return values

    return change


def eleven_bits(conv2d, images, weights, *rest):
    """Convolves as tensor cores do, in TF32 or FP16."""
    if images.element_size() == 8:
        return conv2d(images, weights, *rest)
    rounded = [each.float() + (each.half().float() - each.float()).detach() for each in (images, weights)]
    return conv2d(*rounded, *rest).to(images.dtype)


def pretend_gpu(on_copy=lambda tensor: tensor, capability=(8, 7), archs="sm_72 sm_87", magma=False):
    import torch

    def tensor_to(to, tensor, target, *rest, **named):
        return on_copy(tensor) if target == "cuda" else to(tensor, target, *rest, **named)

    patches = contextlib.ExitStack()
    for patch in (
        mock.patch.multiple(
            torch.cuda,
            create=True,
            is_available=lambda: True,
            init=lambda: None,
            get_device_name=lambda _: "Pretend GPU",
            get_device_capability=lambda _: capability,
            has_magma=magma,
        ),
        mock.patch.object(torch._C, "_cuda_getArchFlags", return_value=archs, create=True),
        wrap("torch.Tensor.to", tensor_to),
        wrap("torch.nn.Module.to", lambda to, module, device: to(module, "cpu")),
        wrap(CONV, eleven_bits),
    ):
        patches.enter_context(patch)
    return patches


def gradient_doubled(of):
    def conv2d(original, *given):
        given = list(given)
        wide = given[of].float()  # torch 1.4 has no FP16 arithmetic on the CPU.
        given[of] = (wide * 2 - wide.detach()).to(given[of].dtype)
        return original(*given)

    return wrap(CONV, conv2d)


def linalg(new, old=None):
    import torch

    return f"torch.linalg.{new}" if hasattr(getattr(torch, "linalg", None), new) else f"torch.{old or new}"


def scaled(result):
    return [each * 1.05 for each in result] if isinstance(result, tuple) else result * 1.05


def decoder(change):
    import torchvision

    modern = hasattr(torchvision.io, "decode_image")
    return spoil("torchvision.io.decode_image" if modern else "torchvision.transforms.functional.to_tensor", change)


def nan_copy(tensor):
    return (tensor.double() * NAN).to(tensor.dtype) if tensor.is_floating_point() else tensor


def half_only(change):
    return spoil(CONV, lambda result: change(result.float()).half() if result.element_size() == 2 else result)


# The check, words that its reason must have, and the fault.
WRONG_NUMBERS = [
    ("matmul_cpu", "wrong in 1 of 1048576 values", lambda: spoil("torch.Tensor.__matmul__", last_value_plus(1))),
    ("matmul_cpu", "the first is nan", lambda: spoil("torch.Tensor.__matmul__", last_value_plus(NAN))),
    ("convolution_cpu", "the first is nan, not 27", lambda: spoil(CONV, last_value_plus(NAN))),
    ("convolution_cpu", "float32 convolution is wrong", lambda: spoil(CONV, lambda result: result.flip(3))),
    ("convolution_cpu", "input gradient", lambda: gradient_doubled(0)),
    ("convolution_cpu", "weight gradient", lambda: gradient_doubled(1)),
    ("fp16_convolution_gpu", "float16 convolution is wrong", lambda: half_only(lambda result: result.flip(3))),
    ("fp16_convolution_gpu", "float16 convolution's weight gradient", lambda: gradient_doubled(1)),
    ("functions_cpu", "exp is wrong", lambda: spoil("torch.exp", last_value_plus(0.01))),
    ("functions_cpu", "cos is wrong", lambda: spoil("torch.cos", last_value_plus(0.01))),
    ("upsampling_cpu", "wrong in 1 of", lambda: spoil("torch.nn.functional.interpolate", last_value_plus(0.01))),
    ("linalg_cpu", "inverse is wrong", lambda: spoil(linalg("inv", "inverse"), lambda result: result.transpose(0, 1))),
    ("linalg_cpu", "batched inverse", lambda: spoil("torch.stack", lambda result: result.flip(0))),
    ("linalg_cpu", "solve is wrong", lambda: spoil(linalg("solve"), scaled)),
    ("linalg_cpu", "det is wrong", lambda: spoil("torch.det", scaled)),
    ("linalg_cpu", "cholesky is wrong", lambda: spoil(linalg("cholesky"), scaled)),
    ("linalg_cpu", "qr is wrong", lambda: spoil(linalg("qr"), scaled)),
    ("linalg_cpu", "svd is wrong", lambda: spoil(linalg("svd"), scaled)),
    ("linalg_cpu", "eigh is wrong", lambda: spoil(linalg("eigh", "symeig"), scaled)),
    ("training_cpu", "the first loss", lambda: spoil("torch.nn.functional.cross_entropy", scaled)),
    ("training_cpu", "the first gradient", lambda: wrap(BACKWARD, lambda backward, loss: backward(-loss))),
    ("training_cpu", "it should halve", lambda: spoil(CONV, lambda result: result * 0)),
    ("numpy_cpu", "a tensor from numpy", lambda: spoil("torch.from_numpy", scaled)),
    ("numpy_cpu", "an array from torch", lambda: spoil("torch.Tensor.numpy", scaled)),
    ("nms_cpu", "NMS keeps is wrong", lambda: spoil("torchvision.ops.nms", lambda kept: kept - 1)),
    ("nms_cpu", "has the shape [2]", lambda: spoil("torchvision.ops.nms", lambda kept: kept[:2])),
    ("mobilenet_cpu", "MobileNetV2 is wrong", lambda: spoil("torch.jit.trace", lambda net: lambda x: net(x.flip(3)))),
    ("image_decoding", "a decoded PNG", lambda: decoder(lambda image: image.flip(2))),
    ("image_decoding", "a decoded JPEG", lambda: decoder(lambda image: image * 0 if image.numel() == 64 else image)),
]


def main():
    from ansible_collections.edgeml.jetson.plugins.module_utils._checks.session import FACTS
    from ansible_collections.edgeml.jetson.plugins.module_utils._checks.table import CHECKS, run_check
    from ansible_collections.edgeml.jetson.plugins.module_utils._checks.vision import _mobilenet

    def run(name, *patches, facts=(), **gpu):
        with contextlib.ExitStack() as stack:
            stack.enter_context(pretend_gpu(**gpu))
            for patch in patches:
                stack.enter_context(patch())
            known = run_check("import_torch", dict.fromkeys(FACTS), [])["facts"]
            return run_check(name, {**known, **dict(facts)}, [])

    def inverse_says(text):
        return lambda: raising(linalg("inv", "inverse"), RuntimeError(text))

    no_magma = inverse_says("inverse: MAGMA library not found in compilation. Please rebuild with MAGMA.")
    nan = WRONG_NUMBERS[1][2]
    old_openblas = {"openblas": "0.3.8", "openblas_core": "armv8"}
    on_arm = [
        lambda: mock.patch("platform.machine", return_value="aarch64"),
        lambda: spoil("torch.__config__.show", lambda _: "PyTorch built with:\n  - GCC 7.5\n"),
    ]
    run("import_torchvision")
    no_reference = run("mobilenet_gpu", lambda: spoil(CONV, nan_copy))
    _mobilenet.cache_clear()
    situations = {
        "NaN in the CPU's answer": no_reference,
        "NaN with faulty OpenBLAS": run("matmul_cpu", nan, facts=old_openblas),
        "NaN with other kernels": run("matmul_cpu", nan, facts={**old_openblas, "openblas_core": "cortexa57"}),
        "NaN on the GPU": run("matmul_gpu", nan, facts=old_openblas),
        "wrong exp on Arm": run("functions_cpu", lambda: spoil("torch.exp", scaled), *on_arm),
        "no MAGMA": run("linalg_gpu", no_magma),
        "unused MAGMA": run("linalg_gpu", no_magma, facts={"magma": "unused"}),
        "no MAGMA and a wrong svd": run("linalg_gpu", no_magma, lambda: spoil(linalg("svd"), scaled)),
        "no LAPACK": run("linalg_cpu", inverse_says("inverse: LAPACK library not found in compilation")),
        "broken cuSOLVER": run("linalg_gpu", inverse_says("libtorch_cuda_linalg.so: undefined symbol: cusolverDnX")),
        "Orin on sm_80 code": run("start_gpu", archs="sm_80 sm_110"),
        "Thor on its own code": run("start_gpu", archs="sm_110a", capability=(11, 0)),
        "Xavier on PTX": run("start_gpu", archs="compute_70", capability=(7, 2)),
    }
    results = {
        "situations": situations,
        "wrong": [run(name, fault) for name, _, fault in WRONG_NUMBERS],
        "faulty_gpu": {name: run(name, on_copy=nan_copy) for name in CHECKS if name.endswith("_gpu")},
    }
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
