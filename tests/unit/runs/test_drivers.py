"""What the controller decides between its calls to a board."""

import hashlib
from dataclasses import replace

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._apt.converge import AptResult, converge_apt
from ansible_collections.edgeml.jetson.plugins.module_utils._base.changes import Change
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._model.places import FileRef, Need, Room
from ansible_collections.edgeml.jetson.plugins.module_utils._steps.nvme import MOUNTED
from ansible_collections.edgeml.jetson.plugins.module_utils._steps.step import Outcome
from ansible_collections.edgeml.jetson.plugins.module_utils._steps.table import Prediction, converge, predict
from ansible_collections.edgeml.jetson.plugins.module_utils._survey.board import survey
from ansible_collections.edgeml.jetson.plugins.module_utils._survey.rerun import revisit
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run import builds, preflight, record
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.board import BusyError, Tags
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.due import DUE, Asker
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.planning import ensure_plan
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.rerun import remember
from ansible_collections.edgeml.jetson.plugins.plugin_utils._run.steps import run_step

from tests.support.fake_board import FakeBoard
from tests.support.plans import BOTH, facts_of, knowledge_of, with_venv

INSTALLED = with_venv(knowledge_of(dict.fromkeys(BOTH, "ours")), pip=[99])
NANO = facts_of("32.7.6", ("10.2",), "8.2.1", soc="tegra210", python="3.6.9")
NO_APT = AptResult([], 0, 0)


def planned(*arguments, **options):
    board = FakeBoard(*arguments, **options)
    ensure_plan(board)
    return board


def surveyed(knowledge, **fields):
    return replace(knowledge, survey=knowledge.survey._replace(**fields))


def awaiting_drive():
    return surveyed(INSTALLED, storage=INSTALLED.survey.storage._replace(awaited="/mnt/nvme"))


def due(board, question):
    return DUE[question](Asker(board.name, board.record, board.check_mode))


def test_a_board_is_surveyed_once_for_the_same_variables():
    board = planned()
    ensure_plan(board, looks_again=True)
    assert board.calls == [survey]
    board.set(jetson_pytorch_version="2.10")
    ensure_plan(board)
    assert board.record.current.plan.pytorch.install["torch"].version == "2.10.0"


@pytest.mark.parametrize(
    ("tags", "is_told"),
    [(Tags(), True), (Tags(["pytorch"]), True), (Tags(["cuda"]), False), (Tags(skipped=["pytorch"]), False)],
)
def test_only_a_run_that_replaces_torch_says_so(tags, is_told):
    board = FakeBoard(INSTALLED, jetson_pytorch_version="2.10")
    board.tags = tags
    ensure_plan(board)
    assert any("is replaced" in note for note in board.reported["notes"]) == is_told


def test_a_rerun_does_not_wait_twice_for_a_busy_board(tmp_path):
    def time_out(**_):
        raise BusyError("After 30 minutes")

    board = planned(INSTALLED, jetson_cache_dir=str(tmp_path))
    board.is_whole_site, board.answers[revisit] = True, time_out
    remember(board, board.record.current.plan)
    board.record.planning = None
    with pytest.raises(BusyError):
        ensure_plan(board)
    assert board.calls == [survey, revisit]


def test_a_plan_made_without_root_does_not_serve_root():
    board = FakeBoard()
    for board.is_privileged in (False, True, False):
        ensure_plan(board)
    assert board.calls == [survey, survey]


def test_in_another_play_a_changed_environment_is_planned_and_cleared_again():
    board = planned(INSTALLED, playbook=None)
    board.record.current.is_cleared = True
    ensure_plan(board, looks_again=True)
    assert not due(board, "clearance")
    board.knowledge = knowledge_of()
    ensure_plan(board, looks_again=True)
    assert (due(board, "clearance"), list(board.record.current.plan.pytorch.install)) == (True, BOTH)


def test_a_new_drive_brings_a_new_plan_that_keeps_the_swap_for_a_build():
    board = planned(awaiting_drive())
    planning = board.record.current
    planning.plan = planning.plan._replace(swap=planning.plan.swap._replace(reserve=5, is_for_a_build=True))
    board.knowledge, board.record.flags["nvme"] = INSTALLED, MOUNTED
    ensure_plan(board)
    plan = board.record.current.plan
    assert (plan.awaited_mount, plan.swap.reserve, plan.swap.is_for_a_build) == (None, 5, True)


def test_after_going_back_a_new_plan_makes_the_variables_count_again():
    board = FakeBoard()
    board.record.has_gone_back = True
    ensure_plan(board)
    assert not board.record.has_gone_back


def test_what_is_no_jetson_is_refused_with_its_row():
    board = FakeBoard(knowledge_of(facts={**facts_of(), "is_jetson": False, "model": "Raspberry Pi 4"}))
    with pytest.raises(Refusal, match="not a Jetson: it is Raspberry Pi 4"):
        ensure_plan(board)
    assert board.reported["record"]["facts"]["model"] == "Raspberry Pi 4"


@pytest.mark.parametrize(
    ("changes", "is_whole", "has_work"), [([], True, False), ([], False, True), ([Change("swap", "make")], True, True)]
)
def test_the_roles_are_left_out_only_after_a_whole_and_empty_prediction(changes, is_whole, has_work):
    board = planned(INSTALLED)
    board.answers[predict] = lambda plan: Prediction(changes, [], is_whole)
    preflight.rehearse(board)
    assert (due(board, "steps"), due(board, "clearance")) == (has_work, has_work)


@pytest.mark.parametrize("options", [{"knowledge": INSTALLED, "playbook": None}, {}, {"knowledge": awaiting_drive()}])
def test_nothing_is_rehearsed_in_another_play_or_where_there_is_plainly_work(options):
    board = planned(**options)
    preflight.rehearse(board)
    assert (board.calls, due(board, "steps")) == ([survey], True)


@pytest.mark.parametrize(
    ("megabytes", "apt"), [(9000, "cuda-toolkit-12-6"), (3000, "cuda-libraries-12-6"), (900, None)]
)
def test_a_small_card_gets_the_runtime_alone_and_a_smaller_one_is_refused(megabytes, apt):
    knowledge = knowledge_of(facts=facts_of(toolkits=()))
    board = planned(
        surveyed(knowledge, room=dict.fromkeys(knowledge.survey.room, Room(1, "/", "ext4", megabytes * 10**6)))
    )
    board.answers[converge_apt] = lambda wish: AptResult(
        wish.names, 0, (5 if "cuda-toolkit-12-6" in wish.names else 1) * 10**9
    )
    preflight.simulate_apt(board)
    if apt is None:
        with pytest.raises(Refusal, match="Too little space on /"):
            preflight.add_up(board)
    else:
        preflight.add_up(board)
        assert board.record.current.plan.cuda.apt == [apt]
    assert due(board, "clearance") == (apt is None)


def test_a_step_installs_its_apt_packages_and_gets_the_files_that_it_asks_for(tmp_path):
    board, sha256 = planned(INSTALLED, jetson_cache_dir=str(tmp_path)), hashlib.sha256(b"kit").hexdigest()
    (tmp_path / "file").write_bytes(b"kit")
    board.settings.store().add(tmp_path / "file", sha256)
    need = Need([FileRef("kit.tar", sha256), FileRef("there.tar", "0")], "/inbox", {"there.tar": "0"})
    board.answers[converge_apt] = lambda wish: NO_APT
    board.answers[converge] = lambda name, plan, is_sent=False: (
        Outcome(None, "new groups", ["Mind it."]) if is_sent else Outcome(need)
    )
    run_step(board, "cuda")
    assert (board.calls[1:], board.sent) == ([converge_apt, converge, converge], [(b"kit", "/inbox/kit.tar")])
    assert (board.said, due(board, "new login")) == (["Mind it."], True)


def test_a_step_that_is_not_wanted_makes_no_call():
    board = planned()
    for name in ("nvme", "magma"):
        run_step(board, name)
    assert board.calls == [survey]


def test_nothing_is_written_where_the_drive_is_yet_to_be_mounted():
    board = planned(awaiting_drive())
    for name in ("swap", "pytorch"):
        with pytest.raises(Refusal, match="/mnt/nvme is not mounted yet"):
            run_step(board, name)
    assert board.calls == [survey]


def test_a_board_that_can_have_no_torch_never_has_its_environment_emptied():
    board = planned(knowledge_of(facts=facts_of("37.0.0")))
    with pytest.raises(Refusal, match="37"):
        run_step(board, "pytorch", "converge")
    assert board.calls == [survey]


def test_one_board_of_a_kind_compiles_and_the_others_learn_of_its_failure():
    fleet = [
        planned(knowledge_of(facts={**NANO, "memory_mb": memory}), name) for name, memory in (("a", 2000), ("b", 4000))
    ]
    for board in fleet:
        board.fleet = fleet
        assert builds.queue(board, ["torchvision"]) == 1
    assert [builds.elect_builder(board) and due(board, "compiling") for board in fleet] == [False, True]
    with pytest.raises(Refusal, match=r"b was to compile torchvision v0.11.1 for this board too, and failed. No room"):
        builds.Building(fleet[0], fleet[0].record.round).adopt("No room")


def test_a_record_comes_back_whole_and_is_one_boards_own(tmp_path):
    kept = planned(knowledge_of(facts=NANO)).record
    record.save(str(tmp_path), "../a", kept)
    assert (record.load(str(tmp_path), "../a"), record.load(str(tmp_path), "a")) == (kept, record.Record())
