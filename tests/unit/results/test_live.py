"""The lines that show what is under way."""

import io
import re

import pytest
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.live import LOG_SECONDS, Live
from ansible_collections.edgeml.jetson.plugins.plugin_utils._report.mail import Mailbox
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.progress import Awaited, Progress, progress


class Clock:
    seconds = 0

    def __call__(self):
        return self.seconds


@pytest.mark.parametrize(
    ("done", "total", "rate", "line"),
    [
        (200e6, 800e6, 6.25e6, "t: 200 MB of 800 MB, at 6.2 MB/s, 96 s left"),
        (200e6, 3400e6, 2e6, "t: 200 MB of 3,400 MB, at 2.0 MB/s, 27 min left"),
        (200e6, None, 2e6, "t: 200 MB, at 2.0 MB/s"),
        (200e6, 800e6, 0, "t: 200 MB of 800 MB, at 0.0 MB/s"),
        (900e6, 800e6, 1e6, "t: 900 MB, at 1.0 MB/s"),
    ],
)
def test_progress_has_a_name_an_amount_a_rate_and_what_is_known_of_the_end(done, total, rate, line):
    assert progress("t", done, total, rate) == line


def test_a_log_gets_plain_lines_for_as_long_as_anything_is_at_work():
    clock, lines = Clock(), []
    live = Live(None, lambda text: lines.append((clock.seconds, text)), clock)
    for board in "abcd":
        live.begin(board, "Install")
    live.end("d")
    live.progress("c", "Sending\x1b[2J torch: 5 MB")
    for clock.seconds in range(1, 3 * LOG_SECONDS + 1):
        live.tick()
    assert lines[:2] == [(10, "... a, b: Install, 10 s"), (10, "... c: Sending\\x1b[2J torch: 5 MB")]
    assert lines[4:] == [(30, "... a, b, c: Install, 30 s")]  # Progress that has stopped coming is not repeated.


@pytest.mark.parametrize(
    ("fetching", "shown"),
    [
        ({"b": "t.whl: 5 MB", "c": "Sending t.whl: 1 MB"}, "... a, b: t.whl: 5 MB"),
        ({"b": "t.whl: 5 MB", "c": "t.whl: 9 MB"}, "... a: Fetch, 10 s"),
        ({"b": "u.whl: 5 MB", "c": "u.whl: 9 MB"}, "... a: Fetch, 10 s"),
    ],
)
def test_a_board_that_waits_for_a_download_shows_how_far_that_is(fetching, shown):
    clock, lines = Clock(), []
    live = Live(None, lines.append, clock)
    for board, text in {"a": Awaited("t.whl"), **fetching}.items():
        live.begin(board, "Fetch")
        live.progress(board, text)
    clock.seconds = LOG_SECONDS
    live.tick()
    assert lines[0] == shown


@pytest.mark.parametrize(("boards", "columns", "count"), [(3, 200, 3), (3, 80, 3), (300, 80, 22)])
def test_a_terminal_gets_a_line_per_board_that_fits_it(monkeypatch, boards, columns, count):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("LINES", "24")
    screen = io.StringIO()
    live = Live(screen, pytest.fail)
    for number in range(boards):
        live.begin(f"rover-{number}", "Install")
    live.progress(
        "rover-0", progress("torch-2.5.0a0+872d972e41.nv24.08.17622132-cp310-cp310-linux_aarch64.whl", 2e8, 8e8, 6e6)
    )
    live.tick()
    lines = re.sub(r"\x1b\[[?\d]*\w", "", screen.getvalue()).split("\r\n")[1:]
    assert (len(lines), screen.getvalue().endswith(f"\x1b[{count}A")) == (count, True)
    assert max(map(len, lines)) < columns
    assert re.fullmatch(r"rover-0 +torch-2.5.0.*: 200 MB of 800 MB, at 6.0 MB/s, 2 min left", lines[0])


def test_letters_are_taken_once_and_in_order(tmp_path):
    mail = Mailbox(str(tmp_path), "a/b")
    for letter in ("done", Progress("half")):
        mail.post(letter)
    assert [(letter, type(letter)) for letter in mail.take()] == [("done", str), ("half", Progress)]
    assert mail.take() == []
