"""The kinds of simulated board. The strings are those of real boards; see tests/unit/data/captures.yml."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Model:
    l4t: str
    python: str
    model: str
    compatible: tuple
    preinstalled: tuple = ()
    arch: str = "amd64"
    debian: str = "bookworm"


MODELS = {
    "nano": Model(
        "32.7.6",
        "3.6",
        "NVIDIA Jetson Nano Developer Kit",
        ("nvidia,p3449-0000-b00+p3448-0000-b00", "nvidia,jetson-nano", "nvidia,tegra210"),
        ("cuda-toolkit-10-2", "libcudnn8"),
    ),
    # Its owner added a newer toolkit, which took over /usr/local/cuda.
    "xavier": Model(
        "35.4.1",
        "3.8",
        "NVIDIA Jetson Xavier NX Developer Kit",
        ("nvidia,p3449-0000+p3668-0001", "nvidia,p3509-0000+p3668-0001", "nvidia,tegra194"),
        ("cuda-toolkit-11-4", "cuda-toolkit-12-2", "libcudnn8", "libnvinfer8", "libopencv-python"),
    ),
    # Flashed without CUDA and cuDNN.
    "orin": Model(
        "36.4.3",
        "3.10",
        "NVIDIA Jetson Orin Nano Engineering Reference Developer Kit Super",
        ("nvidia,p3768-0000+p3767-0005-super", "nvidia,p3767-0005", "nvidia,tegra234"),
        ("libopencv-python",),
    ),
    "thor": Model(
        "38.2.1",
        "3.12",
        "NVIDIA Jetson AGX Thor Developer Kit",
        ("nvidia,p4071-0000+p3834-0008", "nvidia,p3834-0008", "nvidia,tegra264"),
        arch="arm64",
    ),
}
# JetPack 7 at native speed.
MODELS["thor-x86"] = replace(MODELS["thor"], arch="amd64")
# Older and newer apt, systemd and util-linux.
MODELS["xavier-debian11"] = replace(MODELS["xavier"], debian="bullseye")
MODELS["orin-debian13"] = replace(MODELS["orin"], debian="trixie")
