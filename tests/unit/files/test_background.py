"""Work that runs beside a block."""

import threading

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.background import in_background


def test_the_works_error_is_raised_though_nobody_asks_for_its_result():
    def send(name):
        raise Refusal(f"{name} did not arrive")

    with pytest.raises(Refusal, match="torch did not arrive"), in_background(send, "torch"):
        pass


def test_the_blocks_own_error_wins_and_waits_for_the_work():
    block_has_run, ended = threading.Event(), []

    def send():
        block_has_run.wait()
        ended.append(True)
        raise Refusal("the work's")

    def block():
        block_has_run.set()
        raise Refusal("the block's")

    with pytest.raises(Refusal, match="the block's"), in_background(send):
        block()
    assert ended == [True]
