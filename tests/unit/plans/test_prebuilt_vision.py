"""A prebuilt torchvision that a Xavier cannot use gives way to the entry's tag."""

import json
import shutil
from types import SimpleNamespace

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._survey.model import Present
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.entries import shipped_entries, shipped_map
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.fetching import Fetcher
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.fresh import fresh_boards
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.learning import with_hashes
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import read_settings

from simulator.stand_ins.sample_wheels import vision_from_source
from simulator.stand_ins.wheels import make_wheel, sha256, torch_wheel, torchvision_wheel
from tests.support.plans import facts_of, knowledge_of, with_venv

TORCH = "torch-2.1.0-cp38-cp38-linux_aarch64.whl"
VISION = "torchvision-0.16.2-cp38-cp38-linux_aarch64.whl"
UNFIT = {
    "has no code for this GPU, sm_72": {"archs": ["sm_87"]},
    "sm_72 cannot run on this L4T": {"archs": ["sm_70", "sm_87"]},
    "CPU-only": {"cuda": False},
    "built for torch 2.2.0": {"torch": "torch==2.2.0"},
}


class Xavier:
    """The controller's side of a run, against a real server and store."""

    def __init__(self, folder, origin):
        self.folder, self.origin, self.warnings = folder, origin, []
        facts = facts_of("35.4.1", ["11.4"], "8.6.0", soc="tegra194", python="3.8.10")
        facts["gpu"]["compute_capability"] = "7.2"
        self.knowledge = knowledge_of(facts=facts)
        self.entry = {"cuda": "11.4", "torch": {"path": str(torch_wheel(folder, TORCH, "11.4"))}}
        self.variables = vision_from_source(self.entry, folder / "source", "0.16.1")
        self.variables.update(jetson_cache_dir=str(folder / "store"), jetson_download_retries=0)
        self.vision = self.variables["jetson_pytorch_wheels"][0]["torchvision"]
        self.vision["url"] = f"{origin.url}/{VISION}"
        self.serve()

    def serve(self, **contents):
        self.vision["sha256"] = sha256(torchvision_wheel(self.folder, VISION, **contents))

    def fetch(self, step="fetch", **variables):
        settings = read_settings({**self.variables, **variables})
        self.store = settings.store(self.knowledge.facts)
        board = SimpleNamespace(settings=settings, say=print, warn=self.warnings.append, check_mode=False)
        self.fetcher = Fetcher(board, self.store, with_hashes(settings, self.knowledge, self.store.known_hash))
        getattr(self.fetcher, step)()
        return self.fetcher.planned.plan

    def compile(self, **variables):
        (line,) = self.fetch(**variables).builds
        wheel = torchvision_wheel(self.folder / "out", VISION.replace("0.16.2", "0.16.1"))
        record = {"filename": wheel.name, "sha256": sha256(wheel), "version": "0.16.1", "requires": []}
        record["cautions"] = []
        self.store.add_built(line.key, wheel, record)

    def install(self, plan):
        install, state = plan.pytorch.install, self.knowledge.survey.venv.state
        records = {name: {**package.record(), "fingerprint": "f"} for name, package in install.items()}
        self.knowledge = with_venv(
            self.knowledge,
            **{"exists": True, "pip": [24, 0], "torch_identity": install["torch"].file.sha256, "torch_cuda": "11.4"},
            packages={name: Present(package.version, True, False, False) for name, package in install.items()},
            state={**state, "recipe": plan.pytorch.runtime.record(), "packages": records},
        )


@pytest.fixture
def xavier(tmp_path, origin, monkeypatch):
    pip = make_wheel(tmp_path, "pip-24.0-py3-none-any.whl")
    row = {"python": ">=3", "wheel": {"path": str(pip)}}
    monkeypatch.setitem(shipped_map(), "pip", [row])
    return Xavier(tmp_path, origin)


def titles(plan):
    return [line.title for line in plan.builds]


def is_compiled(plan):
    return plan.pytorch.install["torchvision"].is_built


def test_every_shipped_entry_has_a_tag_to_fall_back_on():
    assert [entry.torch.version for entry in shipped_entries() if not entry.torchvision_tag] == []


@pytest.mark.parametrize("archs", [["sm_72"], ["sm_70", "compute_70"]])
def test_one_that_fits_is_used(xavier, archs):
    xavier.serve(archs=archs)
    assert not is_compiled(xavier.fetch())
    assert xavier.warnings == []


@pytest.mark.parametrize("reason", UNFIT)
def test_an_unfit_one_is_fetched_once_and_the_tag_is_compiled(xavier, reason):
    xavier.serve(**UNFIT[reason])
    assert titles(xavier.fetch()) == titles(xavier.fetch()) == ["torchvision v0.16.1"]
    assert reason in xavier.warnings[0]
    assert xavier.origin.requests == [f"/{VISION}"]


@pytest.mark.parametrize("reason", ["answered 404", "wrong hash", "HTML page", "it has changed"])
def test_one_that_is_gone_or_changed_gives_way(xavier, reason):
    if reason == "it has changed":
        first = xavier.vision.pop("sha256")
        xavier.fetch()
        xavier.store.path_of(first).unlink()
    torchvision_wheel(xavier.folder, VISION, archs=["sm_72"])
    if reason == "answered 404":
        (xavier.folder / VISION).unlink()
    xavier.origin.faults += ["html"] * (reason == "HTML page")
    assert titles(xavier.fetch()) == ["torchvision v0.16.1"]
    assert reason in xavier.warnings[0]


def test_a_plan_downloads_nothing_and_shows_the_build_once_the_store_has_the_unfit_one(xavier):
    xavier.serve(archs=["sm_87"])
    assert (titles(xavier.fetch("foresee")), xavier.origin.requests) == ([], [])
    xavier.fetch()
    assert titles(xavier.fetch("foresee")) == ["torchvision v0.16.1"]


def test_a_host_that_is_down_and_a_controller_that_is_offline_are_named_as_such(xavier):
    xavier.origin.faults.append("busy")
    with pytest.raises(Refusal, match=r"^No usable torchvision-0.16.2.*\n.*answered 503"):
        xavier.fetch()
    with pytest.raises(Refusal, match=rf"^jetson_offline is set, and the store .* lacks {VISION}\. "):
        xavier.fetch(jetson_offline=True)
    assert xavier.warnings == []


def test_an_entry_without_a_tag_is_refused_or_warned_about(xavier):
    del xavier.vision["tag"]
    xavier.serve(archs=["sm_87"])
    with pytest.raises(Refusal, match="no code that this board's GPU, sm_72, can run"):
        xavier.fetch()
    xavier.serve(archs=["sm_70"])
    assert not is_compiled(xavier.fetch())
    assert "built for sm_70, which by PyTorch's own table sm_72 cannot run" in xavier.warnings[0]


@pytest.mark.parametrize(("l4t", "warnings"), [("36.4.3", 1), ("39.2.0", 0)])
def test_a_torch_with_desktop_code_gets_a_warning_before_l4t_39(xavier, l4t, warnings):
    xavier.knowledge.facts.update(l4t=l4t, gpu={"compute_capability": "8.7", "source": "soc"})
    torch_wheel(xavier.folder, TORCH, "11.4", archs=["sm_80"])
    xavier.fetch()
    assert [f"{TORCH} may fail with 'no kernel image'" in each for each in xavier.warnings] == [True] * warnings


def test_a_source_that_cannot_be_had_is_refused_with_both_causes(xavier):
    xavier.serve(archs=["sm_87"])
    shutil.rmtree(xavier.folder / "source")
    with pytest.raises(Refusal, match=r"(?s)no code for this GPU, sm_72.*jetson_build_sources"):
        xavier.fetch()


@pytest.mark.parametrize("asked", [{}, {"jetson_pytorch_version": "2.1"}])
def test_a_rerun_needs_neither_the_store_nor_the_network(xavier, asked):
    (xavier.folder / VISION).unlink()
    xavier.compile(**asked)
    xavier.install(first := xavier.fetch(**asked))
    shutil.rmtree(xavier.folder / "store")
    xavier.origin.requests.clear()
    again = xavier.fetch(**asked)
    assert (again.pytorch.install, again.builds, again.pytorch.runtime) == ({}, [], first.pytorch.runtime)
    assert (xavier.origin.requests, xavier.fetcher.chosen.pair.needs_trial()) == ([], False)

    xavier.serve(archs=["sm_72"])
    assert not is_compiled(xavier.fetch(jetson_pytorch_version="2.1"))


@pytest.mark.parametrize("is_locked", [False, True])
def test_a_bundle_or_lock_file_serves_the_compiled_one(xavier, is_locked):
    lock = {"jetson_lock_file": str(xavier.folder / "lock.json")}
    (xavier.folder / VISION).rename(xavier.folder / "away")
    xavier.compile(**lock, jetson_lock_update=True)
    (xavier.folder / "away").rename(xavier.folder / VISION)
    plan = xavier.fetch(**(lock if is_locked else {"jetson_offline": True}))
    assert (is_compiled(plan), plan.builds) == (True, [])

    xavier.install(plan)
    xavier.fetch()
    (fresh,) = fresh_boards(xavier.fetcher.chosen, xavier.store)
    fetcher = Fetcher(xavier.fetcher.board, xavier.store, fresh)
    fetcher.fetch(may_compile=False)
    assert VISION not in [file.filename for file in fetcher.files]


@pytest.mark.parametrize("is_locked", [False, True])
def test_an_older_bundle_or_lock_file_keeps_one_that_may_run_with_a_warning(xavier, is_locked):
    lock = {"jetson_lock_file": str(xavier.folder / "lock.json")}
    xavier.serve(archs=["sm_70"])
    tag = xavier.vision.pop("tag")
    xavier.fetch(**lock, jetson_lock_update=True)
    xavier.vision["tag"] = tag
    xavier.warnings.clear()
    assert not any(kind["builds"] for kind in json.loads((xavier.folder / "lock.json").read_text())["kinds"].values())
    assert not is_compiled(xavier.fetch(**(lock if is_locked else {"jetson_offline": True})))
    assert "no kernel image" in xavier.warnings[0]
