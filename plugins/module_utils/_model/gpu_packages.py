"""The packages that need a build for a Jetson's own CUDA. The version map says which build each board gets."""

import re
from typing import NamedTuple, Optional, Sequence

# The index's copies of libraries that JetPack has. They are for servers, and would be loaded in place of its own.
_JETPACKS_LIBRARY = re.compile(
    r"nvidia-(cublas|cuda-(runtime|nvrtc|cupti|nvcc)|cudnn|cufft|cufile|curand|cusolver|cusparse|npp|nvjitlink|nvjpeg"
    r"|nvtx)(-cu\d+)?"
)


class GpuPackage(NamedTuple):
    name: str
    module: str
    aliases: Sequence[str] = ()  # Other names that ask for it, and that install the same folder.
    stands_for: Sequence[str] = ()  # Names that it satisfies only once it is asked for.
    needs: Sequence[str] = ()  # Others of this table, which it does not declare.
    follows_torch: bool = False
    has_gpu_code: bool = True  # Otherwise it compiles its kernels as it runs.
    uses_toolkit: bool = True  # The board's, even beside a torch that brings its own CUDA.
    uses_cudnn: bool = False
    uses_nvcc: bool = False

    @property
    def names(self) -> Sequence[str]:
        return [self.name, *self.aliases, *self.stands_for]


_CUPYS = [f"cupy-cuda{suffix}" for suffix in "102 110 111 112 113 114 115 116 117 11x 12x 13x".split()]  # noqa: SIM905
_TENSORRTS = [
    f"tensorrt{cuda}{part}" for cuda in ("", "-cu11", "-cu12", "-cu13") for part in ("", "-bindings", "-libs")
]
GPU_PACKAGES = {
    package.name: package
    for package in (
        GpuPackage("torchaudio", "torchaudio", follows_torch=True, uses_toolkit=False),
        GpuPackage("onnxruntime-gpu", "onnxruntime", stands_for=["onnxruntime"], uses_cudnn=True),
        GpuPackage("tensorrt", "tensorrt", [*_TENSORRTS[1:], "nvidia-tensorrt"], has_gpu_code=False),
        GpuPackage("cupy", "cupy", _CUPYS),
        GpuPackage("pycuda", "pycuda", has_gpu_code=False, uses_nvcc=True),
        GpuPackage("torch2trt", "torch2trt", needs=["tensorrt"], has_gpu_code=False),
        GpuPackage("triton", "triton", follows_torch=True, has_gpu_code=False, uses_toolkit=False),
    )
}
_ASKED_BY = {name: each for each in GPU_PACKAGES.values() for name in (each.name, *each.aliases)}
_FOLDER_OF = {name: each for each in GPU_PACKAGES.values() for name in each.names}


def asked_by(name: str) -> Optional[GpuPackage]:
    return _ASKED_BY.get(name)


def sharing_a_folder_with(name: str) -> Optional[GpuPackage]:
    return _FOLDER_OF.get(name)


def is_jetpacks_library(name: str) -> bool:
    return bool(_JETPACKS_LIBRARY.fullmatch(name))


def is_opencv(name: str) -> bool:
    """A build of cv2, and not a package that uses it."""
    return name.startswith(("opencv-python", "opencv-contrib-python"))
