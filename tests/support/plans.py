"""Plans for made-up boards, with no board at all."""

from dataclasses import replace

from ansible_collections.edgeml.jetson.plugins.module_utils._builder.tools import Tools
from ansible_collections.edgeml.jetson.plugins.module_utils._install.trial import Trial
from ansible_collections.edgeml.jetson.plugins.module_utils._model.places import Python, Room
from ansible_collections.edgeml.jetson.plugins.module_utils._survey.model import (
    Drives,
    FoundToolkit,
    Present,
    Survey,
    Venv,
)
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.choice import Chosen
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.knowledge import Knowledge
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.learning import plan_with_builds, with_hashes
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
        **{"tensorrt": None, "is_image": False, "memory_mb": 7620},
        "gpu": {"compute_capability": "8.7", "source": source},
        "cuda": {"version": max(toolkits, default=None), "toolkits": list(toolkits)},
        "python": {"version": python},
    }


def knowledge_of(present=(), facts=None, owner="u", in_use=None):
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
    venv = Venv(
        **{"path": "/v", "storage": "/v", "exists": bool(present), "move": None, "owner": owner},
        site_packages="/v/site",
        state={"owned": True, "installing": False, "packages": records, "recipe": recipe},
        packages={
            name: Present("9", how in ("ours", "older"), how == "damaged", False) for name, how in present.items()
        },
        torch_identity=DEFAULT["torch"]["sha256"] if present.get("torch") == "ours" else "x",
        torch_cuda="12.6",
        **{"pip": [], "libraries": [], "restore_points": {}, "needs_repair": False, "in_use": in_use or {}},
        **{"sees_system": True, "gpu_versions": {}, "leading_to_gpu": {}},
    )
    version, room = facts["python"]["version"], Room(1, "/", "ext4", 10**11)
    survey = Survey(
        **{"user": "u", "data_dir": "/d", "staging": "/d/s", "staged_bytes": 0, "is_ubuntu_20_04": False},
        system_has_venv=True,
        python=Python("p", "p", version, "2.35", has_venv=True, has_headers=False, lacks_distutils=False),
        markers={"python_version": version.rpartition(".")[0], "platform_machine": "aarch64"},
        venv=venv,
        toolkits={version: FoundToolkit(True, False, FULL) for version in facts["cuda"]["toolkits"]},
        tools=Tools("11.4.0", None, has_make=True, cores=6),
        builds={},
        magmas=[],
        room=dict.fromkeys(("staging", "storage", "builds", "docker", "apt_cache", "system"), room),
        storage=Drives(None, None, [], "/d/swapfile", None),
        system_versions={"numpy": "1.21.5", "cv2": "4.8.0"},
        unknown_units=[],
    )
    return Knowledge(facts, "u", survey)


def with_venv(knowledge, **fields):
    return replace(knowledge, survey=knowledge.survey._replace(venv=knowledge.survey.venv._replace(**fields)))


def plan_for(present=(), torch=None, vision=VISION, facts=None, owner="u", in_use=None, **variables):
    settings = read_settings({"jetson_cache_dir": "/nonexistent", **variables})
    knowledge = with_hashes(settings, knowledge_of(present, facts, owner, in_use), settings.store().known_hash)
    assert Chosen(settings, knowledge).pair.needs_trial() == (torch is not None)
    return plan_with_builds(settings, replace(knowledge, trial=torch and Trial(torch, vision)), settings.store())
