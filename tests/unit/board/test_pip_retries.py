import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._process import retries as _retries
from ansible_collections.edgeml.jetson.plugins.module_utils._process.child import Finished

STALL = Finished(2, "pip._vendor.urllib3.exceptions.ReadTimeoutError: Read timed out.")
RECOVERED = "  WARNING: Retrying (Retry(total=4)) after connection broken by 'ReadTimeoutError()': /simple/six/\n"
CONFLICT = Finished(1, RECOVERED + "ERROR: ResolutionImpossible")
DONE = Finished(0, "Saved six")


@pytest.mark.parametrize(
    ("answers", "retries", "pauses"),
    [
        ([DONE], 3, []),
        ([CONFLICT], 3, []),
        ([STALL], 0, []),
        ([STALL, STALL, DONE], 3, [1, 2]),
        ([STALL, CONFLICT], 3, [1]),
        ([STALL] * 8, 7, [1, 2, 4, 8, 16, 30, 30]),
    ],
)
def test_only_a_broken_transfer_starts_pip_again(monkeypatch, answers, retries, pauses):
    slept = []
    monkeypatch.setattr(_retries, "sleep", slept.append)

    assert _retries.with_retries(iter(answers).__next__, retries) == answers[-1]
    assert slept == pauses
