"""torchvision, with CUDA operators for one GPU and with image decoding."""

from ...module_utils._base.units import GIB
from ...module_utils._base.versions import numbers
from .._catalog.entries import torchvision_sources
from .._catalog.files import File
from .recipe import BUILD_WHEEL, Command, Platform, Recipe

# The packages of the libraries themselves have other names in each Ubuntu release.
IMAGE_LIBRARIES = ("libjpeg-dev", "libpng-dev", "zlib1g-dev")
# Without WebP, since the builder may have a library that the other boards lack.
BUILD_VARIABLES = {"TORCHVISION_USE_FFMPEG": "0", "TORCHVISION_USE_VIDEO_CODEC": "0", "TORCHVISION_USE_WEBP": "0"}


def pillow_bounds(tag: str) -> list[str]:
    """Old releases import names that later ones of Pillow dropped."""
    release = numbers(tag.lstrip("v"))
    return ["pillow<7"] if release < (0, 5) else ["pillow<10"] if release < (0, 13) else []


def source_of(tag: str) -> File:
    sha256 = next((row.get("sha256") for row in torchvision_sources()["releases"] if row["tag"] == tag), None)
    return File(f"torchvision-{tag.lstrip('v')}.tar.gz", (torchvision_sources()["address"].format(tag=tag),), sha256)


def build_tools(tag: str) -> str:
    return "setuptools<77" if numbers(tag.lstrip("v")) < (0, 22) else "setuptools<82"


def torchvision_recipe(tag: str, platform: Platform) -> Recipe:
    version = tag.lstrip("vV")
    tag, release = f"v{version}", numbers(version)
    return Recipe(
        name="torchvision",
        tag=tag,
        source=source_of(tag),
        steps=[Command("Compile", BUILD_WHEEL)],
        disk_bytes=600_000_000,
        job_bytes=2 * GIB,
        least_memory_bytes=3 * GIB,
        duration="10 to 20 minutes on an Orin, and an hour or more on a Nano, by owners' reports",
        needs_files=["setup.py", "torchvision/__init__.py"],
        variables={"BUILD_VERSION": version, "FORCE_CUDA": "1" if platform.cuda else "0", **BUILD_VARIABLES},
        # Old releases have no switch for their video reader, which fails against most versions of FFmpeg.
        hidden_programs=["ffmpeg"],
        runtime_apt=IMAGE_LIBRARIES,
        packages=[build_tools(tag)],
        has_gpu_code=bool(platform.cuda) and release >= (0, 3),
        needs_libraries=["libjpeg", "libpng"] if release >= (0, 9) else [],
    )
