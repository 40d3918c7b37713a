import json
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.files import write_report
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.fleet import fleet_report

RUNS = 8


def test_runs_at_once_all_write_and_leave_the_three_files_of_one(tmp_path):
    start = Barrier(RUNS)

    def run(number):
        report = fleet_report({f"rover-{number}": {}})
        start.wait()
        return write_report(report, tmp_path)

    for _ in range(5):
        with ThreadPoolExecutor(RUNS) as pool:
            lines = list(pool.map(run, range(RUNS)))
        assert [line for line in lines if not line.startswith("The report is")] == []
        texts = {path.suffix: path.read_text() for path in tmp_path.iterdir()}
        report, page = json.loads(texts.pop(".json")), texts.pop(".html").partition("that this run left alone")[0]
        assert [set(re.findall(r"rover-\d", text)) for text in (page, *texts.values())] == [
            {report["boards"][0]["name"]}
        ] * 2
        assert len(report["latest"]) == RUNS
