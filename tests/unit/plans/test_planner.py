from dataclasses import replace

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._apt.converge import AptResult
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._model.places import Room
from ansible_collections.edgeml.jetson.plugins.module_utils._survey.model import FoundToolkit
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.budget import MB, demands, refuse_shortfall
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.cuda import plan_cuda
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.text import told

from tests.support.plans import BOTH, FULL, NO_GPU, PASSED, VISION, facts_of, knowledge_of, plan_for


@pytest.mark.parametrize(
    ("how", "torch", "variables", "installs", "warns"),
    [
        ("ours", None, {}, [], False),
        ("ours", None, {"jetson_pytorch_version": "2.5"}, [], False),
        ("ours", None, {"jetson_pytorch_version": "2.10"}, BOTH, False),
        ("older", PASSED, {}, [], False),
        ("foreign", PASSED, {}, [], False),
        ("foreign", None, {"jetson_pytorch_version": "2.5"}, BOTH, False),
        ("swapped", PASSED, {}, [], True),
        ("swapped", NO_GPU, {}, [], True),
        ("swapped", {**NO_GPU, "gpu_archs": ["sm_80", "sm_90"]}, {}, [], True),
        ("swapped", {**PASSED, "result": "failed", "reason": "CUDA error: out of memory"}, {}, [], True),
        ("swapped", None, {"jetson_pytorch_version": "2.5"}, BOTH, False),
        ("swapped", {**NO_GPU, "cuda": None}, {}, BOTH, False),
        ("swapped", {**NO_GPU, "cuda": "13.0"}, {}, BOTH, False),
        ("swapped", {**NO_GPU, "gpu_archs": ["sm_90", "compute_90"]}, {}, BOTH, False),
        ("swapped", {**PASSED, "result": "failed", "reason": "no kernel image"}, {}, BOTH, False),
        ("swapped", {"imports": False, "result": "failed", "reason": "ImportError"}, {}, BOTH, False),
        ("cut", None, {}, BOTH, False),
    ],
)
def test_keep_or_replace(how, torch, variables, installs, warns):
    result = plan_for(dict.fromkeys(BOTH, how), torch, **variables)
    assert list(result.plan.pytorch.install) == installs
    assert any("torch was swapped" in caution for caution in told(result).cautions) == warns


def test_a_torch_that_cannot_see_a_gpu_which_answers_is_replaced():
    assert list(plan_for({"torch": "foreign"}, NO_GPU, facts=facts_of(source="driver")).plan.pytorch.install) == BOTH


def test_a_torch_that_could_not_be_tried_is_not_replaced():
    hung = {"imports": False, "result": "failed", "reason": "it did not finish", "cut_off": True}
    assert "could not be tried" in plan_for({"torch": "foreign"}, hung).refusal


def test_a_kept_torch_keeps_its_own_needs_and_needs_no_entry():
    result = plan_for(dict.fromkeys(BOTH, "older"), PASSED, facts=facts_of("37.0.0"))
    assert (result.refusal, result.plan.pytorch.runtime.constraints) == (None, ["kept<1"])


@pytest.mark.parametrize(("vision", "installs"), [(VISION, []), ({**VISION, "cpu_only": True}, ["torchvision"])])
def test_a_swapped_torchvision_is_judged_alone(vision, installs):
    assert list(plan_for({"torch": "ours", "torchvision": "swapped"}, PASSED, vision).plan.pytorch.install) == installs


@pytest.mark.parametrize(
    ("vision", "cause"),
    [({**VISION, "status": "missing", "error": "No module"}, "No module"), ({**VISION, "cpu_only": True}, "CPU-only")],
)
def test_a_kept_torch_gets_only_a_torchvision_of_its_own_series(vision, cause):
    foreign = dict.fromkeys(BOTH, "foreign")
    assert list(plan_for(foreign, {**PASSED, "version": "2.5.1"}, vision).plan.pytorch.install) == ["torchvision"]
    assert [line.title for line in plan_for(foreign, PASSED, vision).plan.builds] == ["torchvision v0.23.0"]
    assert cause in plan_for(foreign, {**PASSED, "version": "3.0.0"}, vision).refusal


def test_the_users_cuda_torch_that_lacks_a_library_here_is_not_replaced():
    lacking = {"imports": False, "result": "failed", "reason": "libcudss.so.0: cannot open shared object file"}
    assert "not replaced" in plan_for({"torch": "foreign"}, {**lacking, "built_with_cuda": True}).refusal
    cpu_only = plan_for({"torch": "foreign"}, {**lacking, "built_with_cuda": False})
    assert (
        "torch 9 is replaced, because torch and torchvision must both be working CUDA builds." in told(cpu_only).notes
    )
    assert list(plan_for({"torch": "swapped"}, {**lacking, "built_with_cuda": True}).plan.pytorch.install) == BOTH


def test_an_environment_changes_hands_only_on_request():
    ours = dict.fromkeys(BOTH, "ours")
    assert "belongs to ann. Set jetson_user to ann, or to u" in plan_for(ours, owner="ann").refusal
    assert plan_for(ours, owner="ann", jetson_user="u").refusal is None


def test_a_slim_toolkit_is_completed():
    plan = plan_cuda("12.6", "9", None, facts_of(), {"12.6": FoundToolkit(True, False, ["libcudart"])})
    assert (plan.apt, plan.optional_apt) == ([], ["cuda-libraries-12-6", "cuda-nvtx-12-6", "cuda-cupti-12-6"])


def test_the_wheel_is_sent_under_a_name_that_agrees_with_its_metadata():
    assert plan_for().plan.pytorch.install["torch"].file.filename == (
        "torch-2.5.0a0+872d972e41.nv24.08-cp310-cp310-linux_aarch64.whl"
    )


def test_a_nano_is_told_of_the_build_and_the_missing_hash():
    result = plan_for(facts=facts_of("32.7.6", ("10.2",), "8.2.1", soc="tegra210", python="3.6.9"))
    assert told(result).cells["torchvision"] == "build v0.11.1"
    assert result.refusal is None
    assert "No hash is published for torch-1.10.0" in told(result).notes[0]


@pytest.mark.parametrize(
    ("facts", "need", "asked", "version", "apt", "optional"),
    [
        (facts_of("35.4.1", ("11.4", "12.2"), "8.6.0"), ("11.4", "8"), None, "11.4", [], []),
        (facts_of("35.4.1", ("11.4", "12.2"), "8.6.0"), (None, None), None, "11.4", [], []),
        (
            facts_of("35.4.1", ("11.4",), "8.6.0"),
            ("12.2", "8"),
            None,
            "12.2",
            ["cuda-toolkit-12-2", "cuda-compat-12-2"],
            [],
        ),
        (
            facts_of(toolkits=(), cudnn=None),
            ("12.6", "9"),
            None,
            "12.6",
            ["cuda-toolkit-12-6", "libcudnn9-cuda-12"],
            [],
        ),
        (facts_of(cudnn=None), ("12.6", None), None, "12.6", [], ["libcudnn9-cuda-12"]),
        (facts_of(), ("12.6", "9"), "12.9", "12.9", ["cuda-toolkit-12-9"], ["cuda-compat-12-9"]),
        (facts_of("38.2.0", (), None), ("bundled", None), None, None, [], []),
        (facts_of("38.2.0", ("13.0",), None), ("none", None), None, "13.0", [], []),
    ],
)
def test_the_toolkit(facts, need, asked, version, apt, optional):
    plan = plan_cuda(
        *need, asked, facts, {version: FoundToolkit(True, False, FULL) for version in facts["cuda"]["toolkits"]}
    )
    assert (plan.version, plan.apt, plan.optional_apt) == (version, apt, optional)


def test_a_toolkit_that_torch_cannot_use_is_refused():
    assert "needs CUDA 12.6" in plan_for(jetson_cuda_version="11.4").refusal


def test_space_is_added_up_per_filesystem():
    knowledge = knowledge_of().with_files({"torch": {"bytes": 300 * MB, "installed_bytes": 900 * MB}})
    wanted = demands(plan_for().plan, knowledge, True, AptResult(["p"], 50 * MB, 100 * MB))

    def room(card_mb, drive_mb=None):
        card = Room(1, "/", "ext4", card_mb * MB)
        data = Room(2, "/mnt/nvme", "ext4", drive_mb * MB) if drive_mb else card
        return {"system": card, "apt_cache": card, "staging": data, "storage": data, "builds": data}

    refuse_shortfall(wanted, room(2010))
    refuse_shortfall(wanted, room(500, 1710))
    with pytest.raises(Refusal, match=r"on /: 2,010 MB is needed .*1,150 MB for the environment.* 2,009 MB is free"):
        refuse_shortfall(wanted, room(2009))
    with pytest.raises(Refusal, match=r"on /mnt/nvme: 1,710 MB.*on /: 500 MB"):
        refuse_shortfall(wanted, room(499, 1709))


def test_what_a_run_that_broke_off_has_sent_and_unpacked_is_not_counted_twice():
    knowledge = knowledge_of().with_files({"torch": {"bytes": 300 * MB, "installed_bytes": 900 * MB}})
    resumed = replace(knowledge, survey=knowledge.survey._replace(staged_bytes=1000 * MB))
    wanted = demands(plan_for().plan, resumed, False, AptResult([], 0, 0))
    assert [(need.purpose, need.size) for need in wanted if need.size] == [("the environment", 200 * MB)]


def test_a_line_for_other_boards_is_left_out():
    ours, theirs = 'lib @ https://a.example/lib.zip ; python_version == "3.10"', 'numpy; python_version < "3.7"'
    plan = plan_for(jetson_pytorch_packages=[ours, theirs]).plan
    assert [[line.split()[0].strip(";") for line in lines] for lines in (plan.requirements, plan.for_other_boards)] == [
        ["lib"],
        ["numpy"],
    ]
