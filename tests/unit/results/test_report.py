import json
import re
from xml.etree import ElementTree

import jmespath
import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.files import report_folder, write_report
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.fleet import problems
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.table import RESULT_COLUMNS, Row, list_text, render

from simulator import PROJECT
from tests.support.examinations import HOSTILE, sample_fleet

FLEET = sample_fleet(30)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "new"
    assert str(folder / "report.html") in write_report(FLEET, folder)
    return {path.suffix: path.read_text() for path in folder.iterdir()}


def test_the_json_has_a_version_and_the_same_keys_for_every_board(written):
    report = json.loads(written[".json"])
    assert report["schema_version"] == 1
    assert report["summary"] == {"failed": 4, "unreachable": 1, "not_checked": 1, "warning": 3, "passed": 21}
    assert len({tuple(board) for board in report["boards"]}) == 1
    assert report["boards"][9]["facts"]["module"] == HOSTILE


def test_the_manuals_queries_give_their_answers():
    queries = re.findall(r"^\| .* \| `(boards.*)` \|$", (PROJECT / "docs/report.md").read_text(), re.MULTILINE)
    failing = ["rover-001", "rover-011", "rover-021"]
    answers = [jmespath.search(query, FLEET) for query in queries]
    assert answers[:2] == [failing, failing]
    assert answers[2][0] == ["rover-000", "36.4.3", "2.5.0"]


def test_the_xml_counts_and_keeps_text_as_text(written):
    suites = ElementTree.fromstring(written[".xml"])
    assert [suites.get(count) for count in ("failures", "errors", "skipped")] == ["4", "1", "1"]
    assert len(suites) == 30
    assert (
        suites[9].find(".//failure").text.startswith('<script>alert(1)</script><img src=x onerror=alert(2)>"]]>&amp;')
    )
    assert "Fix: " in suites[1].find(".//failure").text


def test_the_page_and_the_terminal_keep_text_as_text(written):
    for shown in (written[".html"], render({}, [], problems(FLEET["boards"]))):
        assert "{{ 7 * 7 }}\\x1b[2J\\x00\\u202e\\ufffe" in shown
    assert (written[".html"].count("<script"), written[".html"].count("<img")) == (1, 0)
    assert '<a href="#board-0">rover-001</a>' in written[".html"]


def test_boards_that_share_a_cause_are_told_once():
    shown = render({}, [], problems(sample_fleet(300)["boards"]))
    assert shown.count("operator torchvision::nms does not exist") == shown.count("no-disk-swap") == 1
    assert "rover-191 and 10 more: failed" in " ".join(shown.split())


@pytest.mark.parametrize(
    ("variables", "is_terminal", "width"),
    [({}, True, 80), ({"COLUMNS": "200"}, True, 120), ({}, False, 120), ({"AWX_ISOLATED_DATA_DIR": "/a"}, True, 120)],
)
def test_the_closing_text_fits_a_terminal_and_keeps_commands_whole(monkeypatch, variables, is_terminal, width):
    for name, value in {"TERM": "xterm", "COLUMNS": "80", **variables}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("sys.stdout.isatty", lambda: is_terminal)
    cells = ["Jetson AGX Orin 64GB", "6.2", "2.5.0a0+872d972e41.nv24.8", "0.20.0", None, "ok"]
    note = "The board's apt is cut off. Run `sudo dpkg --configure -a` or 'sudo apt install -f' there. " * 9
    rows = {"rover-front-left": Row(dict(zip(RESULT_COLUMNS, cells, strict=True)), [note])}
    shown = render(rows, RESULT_COLUMNS, lists=[list_text("Changed", ["a"], [note])])
    assert width - 20 < max(map(len, shown.splitlines())) <= width
    assert shown.count("`sudo dpkg --configure -a`") == shown.count("'sudo apt install -f'") == 18
    folded = "rover-front-left: ok\n  Module: Jetson AGX Orin 64GB, JetPack: 6.2, torch: 2.5.0a0+872d972e41.nv24.8,\n"
    assert shown.startswith(f"{folded}  torchvision: 0.20.0\n\n" if width == 80 else "Board  ")


def test_the_report_never_goes_where_ansible_would_read_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert report_folder("./jetson-reports", [str(tmp_path / "hosts"), "a,b"]) == tmp_path / "jetson-reports"
    assert report_folder("./jetson-reports", [str(tmp_path)]) == tmp_path / ".jetson-reports"
    with pytest.raises(Refusal, match="inside the inventory folder"):
        report_folder("out/", [str(tmp_path)])


def test_a_report_that_cannot_be_written_says_so(tmp_path):
    (tmp_path / "file").touch()
    assert "Set jetson_report_dir" in write_report(FLEET, tmp_path / "file/reports")
