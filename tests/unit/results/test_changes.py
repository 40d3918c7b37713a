"""The lists of changes, the rollout's last lines, and what a report keeps of earlier runs."""

import json

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.changes import ABSENT, APT, RECORD, Change
from ansible_collections.edgeml.jetson.plugins.module_utils._install.listing import package_change
from ansible_collections.edgeml.jetson.plugins.module_utils._verdict.findings import Finding
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.changes import (
    change_lines,
    difference_lines,
    reviewed,
)
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.files import write_report
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.fleet import fleet_report
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.summary import Summary

from tests.support.examinations import HOSTILE, record

STATE = Change("pytorch", "write /v/jetson/state.json", RECORD)
UPGRADE = package_change("torch", "2.5.0", "2.3.0", "/v")._replace(size=807_000_000)
CHANGES = [
    *(Change("cuda", f"install {name} 1 with apt", APT, name, "1", ABSENT, size=2000) for name in ("a", "b")),
    UPGRADE,
    *(package_change(name, "1", None, "/v")._replace(size=1000) for name in ("c", "d")),
    package_change("e", None, "3", "/v"),
    Change("docker", "reload Docker"),
]
OFF = {
    "unreachable": True,
    "checks": [{"name": "connection", "status": "failed", "reason": "", "causes": [], "seconds": 0}],
}


def test_only_what_is_done_is_listed_in_short():
    changes = [Change("cuda", f"install {name} with apt", APT, name, "1", ABSENT) for name in "abcde"]
    assert change_lines(changes, is_foreseen=False, is_short=True) == ["install with apt: a, b, c and 2 more"]
    for options in ({"is_foreseen": True, "is_short": True}, {"is_foreseen": False}):
        assert change_lines(changes, **options) == ["install with apt: a, b, c, d, e"]


def test_the_same_changes_as_deeds_and_as_differences():
    assert change_lines(reviewed([*CHANGES, STATE, UPGRADE]), is_foreseen=True) == [
        "install with apt: a, b",
        "change torch from 2.3.0 to 2.5.0 in /v (807 MB)",
        "install in /v: c 1, d 1",
        "remove from /v: e 3",
        "reload Docker",
        "download size: 807 MB",
    ]
    assert difference_lines(CHANGES)[1::3] == [
        "torch in /v: wanted 2.5.0, found 2.3.0",
        "e in /v: wanted absent, found 3",
    ]


def test_what_is_not_known_yet_says_so():
    guess = package_change("f", "1", None, "/v")._replace(is_estimate=True)
    assert change_lines([UPGRADE, guess], True)[1:] == [
        "install in /v (estimate): f 1",
        "download size: at least 807 MB (estimate)",
    ]


def test_records_alone_are_still_a_change():
    assert [change.text for change in reviewed([STATE])] == ["update the collection's own records"]
    assert reviewed([]) == []


def closing(folder, reports, failed=(), playbook="site"):
    summary = Summary()
    summary.playbook = playbook
    summary.add(next(iter(reports)), [{"boards": list(reports), "folder": str(folder)}])
    for name, report in reports.items():
        if report is not None:
            summary.add(name, [report])
    for name in failed:
        summary.end(name, Finding("task", "failed", "It broke."), is_unreachable=False)
    return "\n".join(summary.close(None))


def test_boards_with_the_same_changes_are_listed_together_and_their_text_stays_text(tmp_path):
    same, odd = {"changes": [UPGRADE]}, {"changes": [Change("cuda", f"write {HOSTILE}\nc  ok")]}
    said = closing(tmp_path, {"a": same, "b": odd, "c": same, "d": {}})
    assert "Changed on a, c:\n  - change torch from 2.3.0 to 2.5.0 in /v (807 MB)\n\nChanged on b:" in said
    assert not any(part in said for part in ("\x1b", "\nc  ok", "To finish"))
    assert (tmp_path / "report.html").read_text().count("<script") == 1


def test_a_long_limit_is_a_file_that_no_other_run_changes(tmp_path):
    names = [f"rover {number:02}" for number in range(30)]
    assert "--limit 'rover 00,rover 01'" in closing(tmp_path, {names[0]: {}, names[1]: None}, failed=names[:1])
    assert "--limit 'rover 00,'" in closing(tmp_path, {names[0]: {}, names[1]: {}}, failed=names[:1])
    said = closing(tmp_path, dict.fromkeys(names), failed=names[:1])
    (file,) = tmp_path.glob("unfinished-*")
    assert f"--limit @{file}" in said
    closing(tmp_path, {name: {} for name in names})
    closing(tmp_path, dict.fromkeys(names[1:]), failed=names[1:2])
    assert file.read_text().splitlines() == names


@pytest.fixture
def latest(tmp_path):
    """Writes a run's report after one in which a and b passed, and returns the latest results."""

    def write(records, playbook="site", check_mode=False, at="later"):
        write_report({**fleet_report(records, playbook, check_mode), "generated_at": at}, tmp_path)
        report = json.loads((tmp_path / "report.json").read_text())
        assert [board["name"] for board in report["boards"]] == sorted(records)
        assert (tmp_path / "report.xml").read_text().count("<testsuite ") == len(records)
        return {each["name"]: each for each in report["latest"]}

    write({"a": record(), "b": record()}, at="first")
    return write


@pytest.mark.parametrize(
    ("entry", "options", "expected"),
    [
        ({"changes": [UPGRADE]}, {"check_mode": True}, ("passed", "first", "2.5.0")),
        (OFF, {"check_mode": True}, ("passed", "first", "2.5.0")),
        ({"changes": [Change("doctor", "install it")]}, {}, ("passed", "first", "2.5.0")),
        ({}, {}, ("passed", "first", "2.5.0")),
        (OFF, {}, ("unreachable", "later", "2.5.0")),
        ({"changes": [UPGRADE]}, {"playbook": "uninstall"}, ("not_checked", "later", None)),
        (record({"found.board.disk_swap_bytes": 0}), {}, ("warning", "later", "2.5.0")),
    ],
)
def test_a_result_stands_until_a_run_knows_better(latest, entry, options, expected):
    boards = latest({"a": entry}, **options)
    assert (boards["a"]["status"], boards["a"]["at"], (boards["a"]["torch"] or {}).get("version")) == expected
    assert (boards["b"]["status"], boards["b"]["at"]) == ("passed", "first")


def test_being_in_step_does_not_hide_a_failure_and_drift_is_kept_until_a_change(latest):
    check = {"name": "drift", "status": "passed", "reason": "", "causes": [], "seconds": None}
    latest({"a": record({"found.computed.checks.nms_gpu": {"status": "failed", "reason": "x"}})})
    board = latest({"a": {"checks": [check]}}, "drift", True, at="then")["a"]
    assert (board["status"], board["drift"]) == ("failed", {"at": "then", "changes": []})
    assert latest({"a": {**record(), "changes": [UPGRADE]}})["a"]["drift"] is None


def test_a_report_of_the_release_is_carried_over_and_a_damaged_one_is_not(latest, tmp_path):
    report = json.loads((tmp_path / "report.json").read_text())
    boards = [{key: each[key] for key in set(each) - {"changes", "left", "environments"}} for each in report["boards"]]
    (tmp_path / "report.json").write_text(json.dumps({"schema_version": 1, "generated_at": "old", "boards": boards}))
    assert latest({"c": record()})["a"]["at"] == "old"
    for text in (
        "",
        "[]",
        '{"boards": [1]}',
        '{"schema_version": 1, "generated_at": 1, "boards": [{"name": "a", "status": "failed", "checks": 3}]}',
    ):
        (tmp_path / "report.json").write_text(text)
        assert "could not be read" in write_report(fleet_report({"d": record()}), tmp_path)
        assert (tmp_path / "report-unread.json").read_text() == text
        assert list(latest({"c": record()})) == ["c", "d"]


@pytest.mark.parametrize("junk", [7, ["x"]])
@pytest.mark.parametrize("key", ["name", "status", "checks", "environments", "packages", "drift", "notes"])
def test_no_edit_of_an_earlier_result_costs_this_runs_report(latest, tmp_path, key, junk):
    report = json.loads((tmp_path / "report.json").read_text())
    (tmp_path / "report.json").write_text(json.dumps({**report, "latest": [{**report["latest"][0], key: junk}]}))
    assert latest({"c": record()})["c"]["status"] == "passed"
