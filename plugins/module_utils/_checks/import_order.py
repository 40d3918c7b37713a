"""Finds imports that end differently after other imports, with as few trials as it can."""

from typing import Callable, Dict, Iterator, List, Mapping, Sequence, Tuple

from .import_results import ImportStatus, OrderFinding, ending_of

# Each search can take several trials, and each trial as long as all the imports.
MAX_SEARCHES = 5

Finding = Tuple[str, OrderFinding]


class OrderSearch:
    def __init__(
        self, alone: Mapping[str, ImportStatus], import_in_turn: Callable[[Sequence[str]], ImportStatus]
    ) -> None:
        self._import_in_turn = import_in_turn
        self._results: Dict[Tuple[str, ...], ImportStatus] = {(name,): result for name, result in alone.items()}
        self._alone = alone
        self._working = [name for name, result in alone.items() if result["status"] == "ok"]

    def _result(self, names: Sequence[str]) -> ImportStatus:
        if tuple(names) not in self._results:
            self._results[tuple(names)] = self._import_in_turn(names)
        return self._results[tuple(names)]

    def _works(self, names: Sequence[str]) -> bool:
        return bool(self._result(names)["status"] == "ok")

    def _shortest_start(self, names: List[str], last: List[str], works: bool) -> List[str]:
        """The fewest of names, from the first, that give this outcome before last. All of them are known to."""
        low, high = 1, len(names)
        while low < high:
            middle = (low + high) // 2
            if self._works(names[:middle] + last) == works:
                high = middle
            else:
                low = middle + 1
        return names[:high]

    def _finding(self, earlier: List[str], name: str) -> Finding:
        works = self._works([*earlier, name])
        earlier = self._shortest_start(earlier, [name], works)
        if self._works([earlier[-1], name]) == works:
            earlier = earlier[-1:]
        result = self._result([*earlier, name])
        return name, {"after": earlier, **ending_of(result)}

    def _failures(self, order: List[str]) -> Iterator[Finding]:
        for _ in range(MAX_SEARCHES):
            if len(order) < 2 or self._works(order):
                return
            *earlier, name = self._shortest_start(order, [], works=False)
            yield self._finding(earlier, name)
            order = [other for other in order if other != name]

    def _cures(self) -> Iterator[Finding]:
        failing = [name for name, result in self._alone.items() if result["status"] in ("error", "crashed")]
        for name in failing[:MAX_SEARCHES] if self._working else []:
            if self._works([*self._working, name]):
                yield self._finding(self._working, name)

    def _has_stranger(self, name: str) -> bool:
        """Whether there is another package which this one does not import, and which does not import this one."""
        return any(
            other != name and other not in self._alone[name]["brings"] and name not in self._alone[other]["brings"]
            for other in self._working
        )

    def findings(self, include_related: bool) -> Iterator[Finding]:
        """Forwards and backwards puts each pair in both orders, in two trials."""
        order = [name for name in self._working if include_related or self._has_stranger(name)]
        yield from self._failures(order)
        yield from self._failures(order[::-1])
        yield from self._cures()
