"""Plans for made-up boards, with no board at all."""

from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.knowledge import Knowledge
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.planner import Planner
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.plan_result import plan_result
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import read_settings

from simulator.stand_ins.wheels import shipped_entry

DEFAULT = shipped_entry("2.5.0a0")
PASSED = {"imports": True, "version": "2.8.0", "cuda": "12.6", "result": "passed"}
NO_GPU = {**PASSED, "result": "unavailable", "reason": "torch finds no GPU"}
VISION = {"status": "ok", "version": "0.23.0", "cpu_only": False, "error": None}
FULL = ["libcudart", "libcufft", "libcurand", "libcusparse", "libnvToolsExt"]
BOTH = ["torch", "torchvision"]


def facts_of(l4t="36.4.3", toolkits=("12.6",), cudnn="9.3.0", source="soc", soc="tegra234", python="3.10.12"):
    return {
        **{"l4t": l4t, "soc": soc, "machine": "aarch64", "module": "m", "jetpack": "j", "warnings": [], "cudnn": cudnn},
        **{"tensorrt": None, "memory_mb": 7620},
        "gpu": {"compute_capability": "8.7", "source": source},
        "cuda": {"version": max(toolkits, default=None), "toolkits": list(toolkits)},
        "python": {"version": python},
    }


def planner_for(present=(), torch=None, vision=VISION, facts=None, owner="u", in_use=None, **variables):
    """present maps a package to how it stands: ours, older, swapped, foreign or cut."""
    facts, present = facts or facts_of(), dict(present)
    records = {
        name: {
            "sha256": "0" * 64 if how == "older" else DEFAULT[name]["sha256"],
            "origin": "elsewhere",
            "fingerprint": None if how == "cut" else "f",
        }
        for name, how in present.items()
        if how != "foreign"
    }
    recipe = {"cuda": "12.6", "cudnn": "9", "apt": [], "constraints": ["kept<1"], "libraries": []}
    packages = {
        n: {"version": "9", "intact": how in ("ours", "older"), "is_damaged": how == "damaged", "brings_cuda": False}
        for n, how in present.items()
    }
    venv = {"path": "/v", "storage": "/v", "exists": bool(present), "move": None, "owner": owner, "packages": packages}
    survey = {
        **{"user": "u", "data_dir": "/d", "staging": "/d/s", "is_ubuntu_20_04": False},
        "python": {
            **{
                "executable": "p",
                "base_executable": "p",
                "glibc": "2.35",
                "has_venv": True,
                "has_headers": False,
                "lacks_distutils": False,
            },
            **facts["python"],
        },
        "markers": {"python_version": facts["python"]["version"].rpartition(".")[0], "platform_machine": "aarch64"},
        "tools": {"gcc": "11.4.0", "cmake": None, "has_make": True, "cores": 6},
        **{"builds": {}, "magmas": [], "room": {"builds": {"free": 10**11}}},
        "venv": {
            **venv,
            "pip": [],
            "site_packages": "/v/site",
            "is_unsettled": False,
            "needs_repair": False,
            "in_use": in_use or {},
            "torch": {
                "identity": DEFAULT["torch"]["sha256"] if present.get("torch") == "ours" else "x",
                "cuda": "12.6",
            },
            "libraries": [],
            "state": {"owned": True, "installing": False, "packages": records, "recipe": recipe},
        },
        "storage": {"awaited": None, "refusal": None, "notes": [], "swap_path": "/d/swapfile"},
        "toolkits": {
            version: {"nvcc": True, "compat": False, "libraries": FULL} for version in facts["cuda"]["toolkits"]
        },
    }
    settings = read_settings({"jetson_cache_dir": "/nonexistent", **variables})
    planner = Planner(settings, Knowledge(facts, "u", survey, None, {}))
    planner.learn_hashes(settings.store().known_hash)
    assert planner.pair.needs_probe() == (torch is not None)
    planner.knowledge.probe = torch and {"torch": torch, "torchvision": vision}
    return planner


def plan_for(*arguments, **options):
    return plan_result(planner_for(*arguments, **options), "key")
