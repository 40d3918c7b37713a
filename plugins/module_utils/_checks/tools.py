"""What all checks share. The files that table.py imports run under the Python that is being checked."""

import importlib
import traceback
from typing import Any, Dict, List, Optional

MAX_TEXT = 4000
# Errors allowed, as a share of the largest expected value. From Orin on, float32 may be computed as TF32, which like
# FP16 keeps 11 bits; and cuDNN's Winograd and FFT algorithms lose several more.
EXACT, FLOAT32, TF32, FP16 = 0.0, 1e-4, 1e-2, 5e-2


class Verdict(Exception):
    """Ends a check as anything but passed."""

    def __init__(self, status: str, reason: str, known_failure: Optional[str] = None) -> None:
        super().__init__(reason)
        self.status, self.reason, self.known_failure = status, reason, known_failure


class WrongNumbers(Verdict):
    def __init__(self, reason: str, has_nan: bool = False) -> None:
        super().__init__("failed", reason)
        self.has_nan = has_nan


class Bench:
    """What a check is given. What it adds to facts is reported, and reaches the later checks."""

    def __init__(self, device: str, facts: Dict[str, Any]) -> None:
        self.device, self.facts = device, facts

    @property
    def torch(self) -> Any:
        return importlib.import_module("torch")

    def tensor(self, values: Any, dtype: str = "float32") -> Any:
        return self.torch.as_tensor(values).to(getattr(self.torch, dtype)).to(self.device)

    def compare(self, what: str, got: Any, expected: Any, tolerance: float) -> None:
        got = got.detach().cpu().double()
        expected = self.torch.as_tensor(expected, dtype=self.torch.float64)
        if got.shape != expected.shape:
            raise WrongNumbers(f"{what} has the shape {list(got.shape)}, not {list(expected.shape)}")
        got, expected = got.reshape(-1), expected.reshape(-1)
        close = (got - expected).abs() <= tolerance * expected.abs().max().item()  # False for NaN.
        if not close.all():
            places = (~close).nonzero()
            first = int(places[0])
            raise WrongNumbers(
                f"{what} is wrong in {len(places)} of {len(got)} values: "
                f"the first is {got[first].item():.8g}, not {expected[first].item():.8g}",
                has_nan=bool(self.torch.isnan(got).any()),
            )


def error_text(error: BaseException) -> str:
    """The error as Python prints it, after those that led to it. A loader's own words are often in the first."""
    texts: List[str] = []
    link: Optional[BaseException] = error
    while link is not None and len(texts) < 3:
        texts.insert(0, "".join(traceback.format_exception_only(type(link), link)).strip()[:MAX_TEXT])
        link = link.__cause__ or (None if link.__suppress_context__ else link.__context__)
    return "\n".join(texts)


def import_optional(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
    raise Verdict("skipped", f"{name} is not installed")
