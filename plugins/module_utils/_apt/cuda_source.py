"""NVIDIA's source of newer CUDA toolkits. apt sees it during our install alone, so no later upgrade can draw on it."""

import os
import re
from typing import Dict

from .._base.addresses import public_address, without_secrets
from .._base.changes import read_text, write_atomically
from .._base.errors import Refusal, last_lines
from .._base.network_faults import network_advice
from .._facts.toolkits import DEFAULT_LINK
from .._model.plan import AptSource
from .._system import ledger
from .commands import run

SETTINGS = """
Dir::Etc::sourcelist "{folder}/sources.list";
Dir::Etc::preferences "{folder}/preferences";
"""
# It also has newer builds of these. The pin keeps them out, and this list is the check on the pin.
SPARED = ["cuda-*", "libcu*", "libnpp*", "libnv*", "nsight-*", "nvidia-*", "python3-libnv*", "tensorrt*"]
PINNED_LINK = "cuda alternative"  # In the ledger.
# Below 100, it serves only what is neither installed nor offered elsewhere.
_PIN = "Package: *\nPin: release l=NVIDIA CUDA\nPin-Priority: 1\n\n"


def is_from_it(name: str) -> bool:
    return bool(re.fullmatch(r"cuda-[a-z]+-\d+-\d+", name))


def write_source(source: AptSource, folder: str) -> None:
    """Beside the board's own. Whatever the key's file holds, apt takes only the key with that fingerprint from it."""
    address, key = f"{source.url}/{source.fingerprint[-8:].lower()}.pub", f"{folder}/lists/partial/cuda.asc"
    fetched = run("/usr/lib/apt/apt-helper", "-oAcquire::Retries=2", "download-file", address, key)
    if fetched.status:
        said = last_lines(without_secrets(fetched.output), 3)
        raise Refusal(
            f"The board needs a newer CUDA than its own sources have, and cannot fetch {public_address(address)}:\n"
            f"{said}\n{network_advice(said) or 'Check its network.'} jetson_cuda_source can name a mirror."
        )
    files: Dict[str, str] = {
        "cuda.asc": read_text(key) or "",
        "sources.list": f"{read_text('/etc/apt/sources.list') or ''}\n"
        f"deb [signed-by={folder}/cuda.asc,{source.fingerprint}] {source.url}/ /\n",
        "preferences": _PIN + (read_text("/etc/apt/preferences") or ""),
    }
    for name, text in files.items():
        write_atomically(f"{folder}/{name}", text)


def keep_default_toolkit() -> None:
    """A newer one would take /usr/local/cuda, through which programs for TensorRT and cuDNN find theirs."""
    query = run("update-alternatives", "--query", "cuda").output
    chosen = re.search(r"^Status: auto\n(?:.*\n)*?Value: (/.*)$", query, re.MULTILINE)
    if chosen and os.path.exists(DEFAULT_LINK):
        ledger.note(PINNED_LINK)
        run("update-alternatives", "--set", "cuda", chosen.group(1))
