"""Stand-ins for the GPU packages, on a pretend GPU. As a program, it runs each proof with a sound and a faulty one."""

import json
import sys
from types import SimpleNamespace
from unittest import mock

import numpy
import torch
from ansible_collections.edgeml.jetson.plugins.module_utils._checks.proofs import run_proof
from torch_faults import pretend_gpu


def modules(error):
    """Their numbers are off by that share. With an error, TensorRT builds nothing and onnxruntime leaves the GPU."""

    def off(function):
        return lambda *given, **named: function(*given, **named) * (1 + error)

    def on_the_gpu(array):
        return mock.MagicMock(__mul__=lambda _, factor: SimpleNamespace(get=off(lambda: array * factor)))

    session, tensorrt = mock.Mock(), mock.Mock(__version__="10.3.0")
    session.get_providers.return_value = ["CUDAExecutionProvider"]
    session.run.side_effect = lambda *_: (
        (session.get_providers.return_value.insert(0, "CPUExecutionProvider") if error else None)
        or [numpy.full((2, 2), 9)]
    )
    tensorrt.Builder().build_serialized_network.return_value = None if error else b"engine"
    torch.compile = lambda function, **_: off(function)
    return {
        "torchaudio.functional": SimpleNamespace(rnnt_loss=off(lambda *_, **__: torch.tensor(2.60269))),
        "onnxruntime": SimpleNamespace(InferenceSession=lambda *_, **__: session),
        "tensorrt": tensorrt,
        "cupy": SimpleNamespace(arange=numpy.arange, ones=off(numpy.ones)),
        "pycuda.autoinit": mock.Mock(),
        "pycuda.gpuarray": SimpleNamespace(to_gpu=on_the_gpu),
        "torch2trt": SimpleNamespace(torch2trt=lambda model, _: off(model)),
        "torch._dynamo": mock.Mock(),
    }


def results(error):
    sys.modules.update(modules(error))
    return {name: run_proof(name) for name in sys.argv[1:]}


if __name__ == "__main__":
    with pretend_gpu():
        print(json.dumps({"sound": results(0), "faulty": results(0.1)}))
