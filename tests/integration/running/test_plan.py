import pytest

from simulator.board import login
from simulator.plays import play, reach
from simulator.stand_ins.wheels import pair_entry, rehosted_entry


def test_plan_needs_no_sudo_and_touches_nothing(start, tmp_path, origin):
    unhashed = rehosted_entry("2.5.0a0", tmp_path, origin.url)
    del unhashed["torch"]["sha256"]
    source_only = {**pair_entry(tmp_path, "3.8", "2.0.0", "11.4"), "torchvision": {"tag": "v0.15.1"}}
    boards = {"orin": start("orin"), "xavier": start("xavier")}
    before = [board.snapshot() for board in boards.values()]
    variables = {"jetson_pytorch_wheels": [unhashed, source_only], "jetson_cache_dir": str(tmp_path / "store")}

    outcome = play("plan.yml", {name: reach(board, **login("robot"), **variables) for name, board in boards.items()})

    assert (
        "orin Jetson Orin Nano 8GB 6.2 36.4.3 2.5.0a0+872d972e41.nv24.08 0.20.0a0+afc54f7 12.6 your entry"
        in outcome.text
    )
    assert "xavier Jetson Xavier NX 5.1.2 35.4.1 2.0.0 build v0.15.1 11.4 your entry" in outcome.text
    assert "torchvision v0.15.1 will be compiled on xavier, in /var/lib/jetson/builds/" in outcome.text
    assert "orin: No hash is published for torch-2.5.0a0" in outcome.text
    assert outcome.status == 0
    assert [board.snapshot() for board in boards.values()] == before
    assert (origin.requests, (tmp_path / "store").exists()) == ([], False)


@pytest.mark.parametrize("playbook", ["site.yml", "plan.yml"])
@pytest.mark.parametrize(
    ("hosts", "arguments", "message"),
    [
        ({}, [], "No host matches"),
        ({"a": {}}, ["-e jetson_hosts=orins"], "No host matches 'orins'"),
        ({"a": {}, "b": {}}, ["-e jetson_hosts=a", "--limit b"], "No host matches both 'a' and --limit 'b'"),
    ],
)
def test_a_pattern_that_matches_no_host_is_an_error(playbook, hosts, arguments, message):
    outcome = play(playbook, hosts, *arguments)
    assert outcome.status != 0
    assert message in outcome.text


def test_a_pattern_and_a_limit_file_choose_the_hosts(tmp_path):
    (tmp_path / "limit").write_text("b\nc\n")
    arguments = ("-e jetson_hosts=a,b", f"--limit @{tmp_path}/limit", "--list-hosts")
    assert "hosts (1): b" in play("site.yml", {"a": {}, "b": {}, "c": {}}, *arguments).succeeded().text
