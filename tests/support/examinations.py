"""What the module behind verify might return, for tests of the verdict and the report."""

import copy

from ansible_collections.edgeml.jetson.plugins.module_utils._checks.table import CHECKS
from ansible_collections.edgeml.jetson.plugins.module_utils._explain.board import Board
from ansible_collections.edgeml.jetson.plugins.module_utils._install.listing import package_change
from ansible_collections.edgeml.jetson.plugins.module_utils._verdict.findings import Finding
from ansible_collections.edgeml.jetson.plugins.module_utils._verdict.verdict import Examination
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.fleet import fleet_report

HOSTILE = '<script>alert(1)</script><img src=x onerror=alert(2)>"]]>&amp;{{ 7 * 7 }}\x1b[2J\x00\u202e\ufffe'
IMPORTED = {"status": "ok", "error": None, "duplicates": [], "import_order": [], "unreadable": [], "path": "/v/x"}
HEALTHY = {
    "facts": {
        **{"module": "Jetson Orin Nano 8GB", "soc": "tegra234", "l4t": "36.4.3", "jetpack": "6.2", "memory_mb": 7620},
        "is_jetson": True,
        "power": {"mode": "25W", "pending_mode": None, "modes": ["15W", "25W"]},
        "gpu": {"arch": "sm_87", "compute_capability": "8.7"},
        "cuda": {"version": "12.6", "home": "/usr/local/cuda-12.6", "nvcc": True, "toolkits": ["12.6"]},
    },
    "imports": {
        name: {**IMPORTED, "version": version, "gpu_archs": ["sm_87"], "gpu_verdict": "exact"}
        for name, version in (("torch", "2.5.0a0+872d972e41.nv24.08"), ("torchvision", "0.20.0"), ("extra", "1"))
    },
    "found": {
        **{"user": "robot", "planned_cuda": "12.6", "required": ["torch", "torchvision"], "working_in_a_shell": []},
        **{"python": {"executable": "/v/bin/python", "version": "3.10.12", "venv": "/v"}, "notes": []},
        "clock": [1001, 1009],
        "listed": [],
        "is_ours": True,
        "computed": {
            "torch": {"version": "2.5.0", "cuda": "12.6", "magma": "built_in"},
            "checks": {name: {"status": "passed", "reason": None} for name in CHECKS if "after" not in name},
        },
        "board": {
            **{"nvcc": "/nvcc", "gpu_nodes": {"/dev/nvmap": True}, "free_bytes": {"/": 9 * 10**9}},
            **{"disk_swap_bytes": 1 << 31, "zram_bytes": 1 << 32, "l4t_packages": {"nvidia-l4t-core": "36.4.3-2025"}},
        },
    },
}


def record(changes=(), require_gpu=True):
    """changes maps a dotted path in HEALTHY to its value."""
    seen = copy.deepcopy(HEALTHY)
    for path, value in dict(changes).items():
        *parents, key = path.split(".")
        place = seen
        for parent in parents:
            place = place[parent]
        place[key] = value
    computed = seen["found"]["computed"]
    computed["checks"] = [
        {"name": name, "known_failure": None, "seconds": 0.1, **check} for name, check in computed["checks"].items()
    ]
    return {"facts": seen["facts"], **Examination(**seen, visit=(1000, 1010), require_gpu=require_gpu).record()}


def sample_fleet(size):
    """Of each ten boards one fails and one warns; a larger fleet also has those that were not reached."""
    nms = {"status": "failed", "reason": "RuntimeError: operator torchvision::nms does not exist"}
    kinds = {
        1: record({"found.computed.checks.nms_gpu": nms, "found.computed.torch.magma": "absent"}),
        2: record({"found.board.disk_swap_bytes": 0}),
    }
    packages = {"torch": "2.5.0a0+872d972e41.nv24.08", **{f"package-{number}": "1.0" for number in range(60)}}
    upgrade = package_change("torch", packages["torch"], "2.3.0", "/opt/jetson/pytorch")
    environment = {"path": "/opt/jetson/pytorch", "python": "3.10.12", "is_managed": True, "packages": packages}
    done = {"changes": [upgrade], "environments": [environment]}
    records = {f"rover-{number:03}": {**(kinds.get(number % 10) or record()), **done} for number in range(size)}
    if size > 10:
        unreachable = Finding("connection", "failed", "ssh: connect to host rover-007 port 22: No route to host")
        records["rover-007"] = {"unreachable": True, "checks": [unreachable.explained(Board())]}
        records["rover-008"] = {}
        hostile = {"status": "failed", "reason": HOSTILE}
        records["rover-009"] = record({"facts.module": HOSTILE, "found.computed.checks.matmul_cpu": hostile})
    return fleet_report(records, "site")
