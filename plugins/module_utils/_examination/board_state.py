"""What the board's own checks are judged by. Reads only."""

import glob
import shutil
import sys
import tempfile
from typing import Dict, Optional

from .._base.root import Root
from .._base.typed import TypedDict
from .._facts.dpkg import package_versions
from .._process import probes
from .._process.child import run_probe
from .._swap.scan import active_swap
from .._system.filesystems import room_at
from .subject import Subject

GPU_NODES = (
    *("/dev/nvmap", "/dev/nvhost-ctrl-gpu", "/dev/nvhost-gpu", "/dev/nvgpu/igpu0/ctrl"),
    *("/dev/dri/renderD*", "/dev/nvidiactl", "/dev/nvidia0"),
)


class BoardState(TypedDict):
    nvcc: Optional[str]
    gpu_nodes: Dict[str, bool]  # Whether the user can open each.
    free_bytes: Dict[str, int]
    disk_swap_bytes: int
    zram_bytes: int
    l4t_packages: Dict[str, str]


def board_state(subject: Subject) -> BoardState:
    nodes = [node for pattern in GPU_NODES for node in sorted(glob.glob(pattern))]
    access = run_probe(sys.executable, probes.file_access, nodes, account=subject.account).answer if nodes else {}
    rooms = map(room_at, ("/", tempfile.gettempdir(), subject.venv or subject.python))
    areas = active_swap()
    return {
        "nvcc": shutil.which("nvcc", path=subject.shell.environment().get("PATH")),
        "gpu_nodes": access or {},
        "free_bytes": {room.mount: room.free for room in rooms if room.kind != "tmpfs"},
        "disk_swap_bytes": sum(area.size for area in areas if not area.is_zram),
        "zram_bytes": sum(area.size for area in areas if area.is_zram),
        "l4t_packages": {name: v for name, v in package_versions(Root()).items() if name.startswith("nvidia-l4t-")},
    }
