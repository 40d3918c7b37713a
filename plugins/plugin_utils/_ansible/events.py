"""What a callback is told of a task's end."""

from typing import Any, NamedTuple


class Parts(NamedTuple):
    board: str
    task: Any
    result: Any


def parts_of(event: Any) -> Parts:
    if hasattr(event, "result"):  # These became public in ansible-core 2.19.
        return Parts(event.host.get_name(), event.task, event.result)
    return Parts(event._host.get_name(), event._task, event._result)
