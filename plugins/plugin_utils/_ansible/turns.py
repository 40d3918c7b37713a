"""The controller's side of taking turns: whether a module call may go ahead, must wait or is refused."""

from collections.abc import Callable
from time import sleep
from typing import Any

from ...module_utils._base.errors import Refusal
from ...module_utils._process.turn import CHANGE, LOOK, RELEASE, Sight, Stamp, TurnRequest, mark_of
from .._run.board import BusyError
from .writer import Writer

QUIET_SECONDS = 300  # After so long without a call, a run on another controller counts as gone.
LONGEST_WAIT_SECONDS = 1800
_POLL_SECONDS = 3
_UNSETTLED = "unsettled"  # Equal to no mark.

Call = Callable[[TurnRequest | None], dict[str, Any]]


class _TakenError(BusyError):
    """Another writer has the board, or has had it since this one looked."""


def _named(stamp: Stamp) -> str:
    return f"{stamp['writer']['who']}, process {stamp['writer']['pid']}"


def _process_text(sight: Sight) -> str:
    return f"{sight['at_work'][-1]['name']} (process {sight['at_work'][-1]['pid']})"


class Turns:
    def __init__(self, writer: Writer, ask: Call, say: Callable[[str], None], warn: Callable[[str], None]) -> None:
        """ask sends a request with the module that does nothing else."""
        self.writer, self._ask, self._say, self._warn = writer, ask, say, warn

    def request(self, wish: str, seen: str | None = None, is_last: bool = False) -> TurnRequest:
        seen = self.writer.seen if seen is None else seen
        return {"wish": wish, "writer": self.writer.card, "seen": seen, "is_last": is_last}

    def _is_held(self, stamp: Stamp | None) -> bool | None:
        """By another run. None where only time can tell."""
        return self.writer.finds_holding(stamp["writer"]) if stamp and not stamp["is_released"] else False

    def _silent_run(self, sight: Sight) -> Stamp | None:
        """The stamp of one that may yet be back."""
        may_be_back = self._is_held(sight["stamp"]) is None and sight["quiet_seconds"] < QUIET_SECONDS
        return sight["stamp"] if may_be_back else None

    def _refuse_if_taken(self, stamp: Stamp | None, first_mark: str) -> None:
        if stamp is None or stamp["writer"]["id"] == self.writer.id:
            return
        if self.writer.is_twin(stamp["writer"]):
            raise _TakenError(
                f"This is the same board as {stamp['writer']['board']}, under which name this run changes it. "
                f"Take one of the two out of the inventory, or run again with --limit '!{self.writer.card['board']}'."
            )
        is_held = self._is_held(stamp)
        if is_held or (is_held is None and mark_of(stamp) != first_mark):
            raise _TakenError(
                f"Another run is changing this board: {_named(stamp)}. Let it end, or stop it, and then run again."
            )
        if self.writer.seen not in (None, mark_of(stamp)):
            raise _TakenError(
                f"Another run has changed this board since this one looked at it: {_named(stamp)}. "
                "What this run found no longer holds. Run again once the other has ended."
            )

    def _wait(self, sight: Sight, waits_out_silence: bool = True) -> Sight:
        """A sight of the board with nothing in the way: the same one, if there was no need to wait."""
        first_mark, told = mark_of(sight["stamp"]), None
        for _ in range(LONGEST_WAIT_SECONDS // _POLL_SECONDS):
            self._refuse_if_taken(sight["stamp"], first_mark)
            if sight["at_work"]:
                news = f"Waiting for {_process_text(sight)} to end on the board."
            elif waits_out_silence and (silent := self._silent_run(sight)):
                news = (
                    f"Waiting for another run, which has not released the board: {_named(silent)}. "
                    f"It counts as gone after {QUIET_SECONDS // 60} minutes of silence."
                )
            else:
                return sight
            if news != told:
                self._say(news)
            told = news
            sleep(_POLL_SECONDS)
            sight = self._ask(self.request(LOOK))["turn"]
        if not sight["at_work"]:
            return self._wait(sight, waits_out_silence)
        raise BusyError(
            f"After {LONGEST_WAIT_SECONDS // 60} minutes, {_process_text(sight)} is still changing the board for an "
            f"earlier run. Let it end, or end it there with 'sudo kill {sight['at_work'][-1]['pid']}'. Then run again."
        )

    def _look(self, call: Call, waits_out_silence: bool) -> tuple[dict[str, Any], Sight | None]:
        """An answer from a board at rest, and the sight that goes with it unless the module died."""
        while True:
            answer = call(self.request(LOOK))
            sight: Sight | None = answer.pop("turn", None)
            if sight is None or (self._wait(sight, waits_out_silence) is sight and not sight.get("is_deferred")):
                return answer, sight

    def look(self, call: Call, plans: bool = False) -> dict[str, Any]:
        """One that plans takes the board from a run that has gone silent, which then stops if it comes back."""
        answer, sight = self._look(call, waits_out_silence=True)
        if sight and plans and self._is_held(sight["stamp"]) is None:
            self._ask(self.request(CHANGE, mark_of(sight["stamp"]), is_last=True))
            return self.look(call)
        if sight:
            self.writer.remember(mark_of(sight["stamp"]))
        return answer

    def preview(self, call: Call) -> dict[str, Any]:
        """For check mode and plans, which only warn of another run."""
        try:
            answer, sight = self._look(call, waits_out_silence=False)
        except _TakenError as taken:
            self._warn(f"What is shown may not hold. {taken}")
            self.writer.remember(_UNSETTLED)
            return call(None)
        if sight and (silent := self._silent_run(sight)):
            self._warn(f"What is shown may not hold. Another run has not released the board: {_named(silent)}.")
            self.writer.remember(_UNSETTLED)
        elif sight:
            self.writer.remember(mark_of(sight["stamp"]))
        return answer

    def change(self, call: Call, stands_alone: bool = False) -> dict[str, Any]:
        """A call that stands alone rests on no plan and prepares nothing, so the turn ends with it."""
        is_last, accepted = stands_alone and not self.writer.holds, None
        while True:
            if self.writer.is_orphaned:
                raise Refusal("This run was killed, so it changes nothing more.")
            if not is_last:
                self.writer.hold()  # First, since the answer may never come.
            answer = call(self.request(CHANGE, accepted, is_last))
            # There is one if the call was deferred, or was not root's and could only look.
            sight: Sight | None = answer.pop("turn", None)
            if sight is None:
                return answer
            clear = self._wait(sight)
            if clear is sight and not sight.get("is_deferred"):
                return answer
            accepted = mark_of(clear["stamp"])

    def release(self, is_reachable: bool = True) -> None:
        """Runs on this controller see it at once. Those on others need the board to be told, by root."""
        if self.writer.holds:
            self.writer.let_go()
            if is_reachable:
                self._ask(self.request(RELEASE))
