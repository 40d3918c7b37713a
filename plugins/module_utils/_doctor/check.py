"""jetson-doctor, with no command: what verify does, here and now."""

import collections
import os
import time
from typing import Callable, Dict, Iterator, List, Mapping, Optional, Sequence, Set, Tuple

from .._base.addresses import without_secrets
from .._checks.import_results import ImportReport, ImportStatus
from .._checks.session import CheckResult, TorchFacts, chosen_checks
from .._checks.table import GPU, TORCH, VISION
from .._examination.examination import Progress, Scope, observe, with_essentials
from .._examination.subject import Subject
from .._facts.detect import Facts, detect
from .._model.system import Image, SystemWishes
from .._verdict.conformity import Wishes
from .._verdict.findings import ALARMS, Finding, ReportedCheck, computed_finding, status_of
from .._verdict.listed import reader_in
from .._verdict.verdict import Examination
from .explaining import show_advice
from .facts import headline
from .options import Options, environment_of, subject_of
from .terminal import Terminal, in_own_words

_LABELS = {"passed": "ok", "warning": "warning", "failed": "FAILED", "skipped": "skipped"}
_MOST_REASONS, _MOST_LINES, _MOST_OTHER_CAUSES = 4, 12, 2


def examine(
    options: Options,
    facts: Facts,
    on_start: Callable[[Subject], None] = lambda subject: None,
    on_finding: Callable[[Finding], None] = lambda finding: None,
) -> Examination:
    """on_finding gets each verdict that is known before the end."""
    venv, checks = environment_of(options), with_essentials(options.checks, options.require_gpu)
    chosen_checks(checks, options.import_first)
    subject = subject_of(options, venv)
    on_start(subject)

    def checked(check: CheckResult, torch: TorchFacts) -> None:
        name, status = check["name"], check["status"]
        if name in (TORCH, VISION) and status == "passed":
            on_finding(Finding(name, status, torch["version"] if name == TORCH else torch["torchvision"]))
        elif name not in (TORCH, VISION) and (name, status) != (GPU, "warning"):
            on_finding(computed_finding(check, options.require_gpu, bool(torch["version"])))

    def imported(name: str, tried: ImportStatus) -> None:
        if tried["status"] == "ok" and tried["version"]:
            on_finding(Finding(f"import_{name}", "passed", tried["version"]))
        elif tried["status"] != "ok" and name in ("torch", *options.packages):
            on_finding(Finding(f"import_{name}", "failed", tried["error"]))

    system = SystemWishes(images=[Image(name, has_torch=True) for name in options.images])
    scope = Scope(
        user=subject.account.name,
        python=subject.python,
        service=options.service,
        facts=facts,
        venv=venv,
        venv_is_named=False,
        packages=list(options.packages),
        checks=checks,
        import_first=list(options.import_first),
        timeout=options.timeout,
        command=options.command,
        compares=True,
        requirements=[],
        wanted_python=None,
        system=system,
    )
    found, imports = observe(subject, facts, scope, Progress(checked, imported), time.time())
    wishes = Wishes(read=reader_in(f"{venv}/bin/python", subject.account), system=system)
    return Examination(facts, imports, found, None, options.require_gpu, wishes)


class Lines:
    """A line for each check, as soon as it is known. A later verdict that differs gets another."""

    def __init__(self, terminal: Terminal, facts: Facts) -> None:
        self._terminal, self._facts = terminal, facts
        self._shown: Set[Tuple[str, str]] = set()
        self._skipped_for: Optional[str] = None

    def start(self, subject: Subject) -> None:
        only_torch = " Only torch is checked." if self._facts["is_jetson"] is False else ""
        self._terminal.line(label=headline(self._facts) + only_torch)
        self._terminal.line(f"Checking {subject.python} as {subject.account.name}")
        self._terminal.line()

    def show(self, finding: Finding) -> None:
        if (finding.name, finding.status) in self._shown:
            return
        self._shown.add((finding.name, finding.status))
        reason = without_secrets(finding.reason or "").partition("\n")[0]
        is_repeated = finding.status == "skipped" and reason == self._skipped_for
        self._skipped_for = reason if finding.status == "skipped" else None
        text, room = f" {finding.name:<21} {'' if is_repeated else reason}".rstrip(), self._terminal.width - 8
        text = text if len(text) <= room else text[: room - 3] + "..."
        self._terminal.line(text, f"{_LABELS[finding.status]:<7}", finding.status)


def _problems(checks: Sequence[ReportedCheck]) -> List[List[ReportedCheck]]:
    """Failures first, and together where they have one cause."""
    grouped: Dict[Tuple[str, str], List[ReportedCheck]] = {}
    for check in (check for status in ALARMS for check in checks if check["status"] == status):
        cause = check["causes"][0]["id"] if check["causes"] else str(check["reason"])
        grouped.setdefault((check["status"], cause), []).append(check)
    return list(grouped.values())


def _show_problem(checks: List[ReportedCheck], is_ours: bool, terminal: Terminal) -> None:
    first = checks[0]
    terminal.line()
    terminal.line(f" {', '.join(check['name'] for check in checks)}", _LABELS[first["status"]], first["status"])
    for reason in list(dict.fromkeys(check["reason"] or "" for check in checks))[:_MOST_REASONS]:
        terminal.prose("\n".join(line.strip() for line in reason.splitlines()[:_MOST_LINES]))
    for rank, cause in enumerate(first["causes"][: 1 + _MOST_OTHER_CAUSES]):
        show_advice(cause, rank, is_ours, terminal, first["causes"][:rank])
    if not first["causes"] and "site.yml" not in (first["reason"] or ""):
        terminal.prose("The doctor knows no cause for this. `jetson-doctor share` writes a file for a bug report.")


def _in_the_working_folder(imports: Mapping[str, ImportReport]) -> Iterator[str]:
    """The checks run elsewhere, so that no code that merely lies here is run."""
    for name, tried in imports.items():
        for path in filter(os.path.isfile, (f"{name}.py", f"{name}/__init__.py")):
            if os.path.realpath(path) != os.path.realpath(tried["path"] or "/"):
                yield (
                    f"A program in this folder gets ./{path} as {name}, and that was not checked. Rename it, or "
                    "check it with `PYTHONPATH=. jetson-doctor`."
                )


def _summary(checks: Sequence[ReportedCheck], gpu: str) -> str:
    counts = collections.Counter(check["status"] for check in checks)
    words = {"passed": "passed", "failed": "failed", "warning": "warned", "skipped": "were skipped"}
    of_gpu = {"passed": "PyTorch computes on the GPU.", "skipped": "Nothing ran on the GPU."}
    counted = ", ".join(f"{counts[status]} {word}" for status, word in words.items() if counts[status])
    return f"Of {len(checks)} checks, {counted}. {of_gpu.get(gpu, 'PyTorch did not pass on the GPU.')}"


def run(options: Options, terminal: Terminal) -> int:
    facts = detect()
    lines = Lines(terminal, facts)
    examination = examine(options, facts) if options.json else examine(options, facts, lines.start, lines.show)
    record = examination.record()
    checks, status = record["checks"], status_of(record["checks"])
    if options.json:
        terminal.json({"status": status, "facts": facts, "service": options.service, **record})
        return int(status == "failed")
    for finding in examination.findings():
        lines.show(finding)
    for problem in _problems(checks):
        _show_problem(problem, examination.found["is_ours"], terminal)
    terminal.line()
    for note in [*facts["warnings"], *record["notes"], *_in_the_working_folder(examination.imports)]:
        terminal.prose(in_own_words(note), "")
    terminal.line(label=_summary(checks, record["gpu"]), style=status)
    return int(status == "failed")
