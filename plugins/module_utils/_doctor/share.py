"""jetson-doctor share."""

import json
import sys
from typing import Any, Collection, Dict, Mapping, Optional

from .._base.changes import write_atomically
from .._base.errors import Refusal
from .._base.names import readable
from .._base.root import Root
from .._checks.session import chosen_checks
from .._facts.detect import Facts, Live, ask_live, facts_in
from .._formats.distributions import PAIR
from .._model.wire import to_data
from .._verdict.findings import ReportedCheck, status_of
from .anonymous import Anonymiser, own_names
from .archive import digest_of, own_files
from .capture import Capture
from .check import examine
from .options import Options
from .packing import refuse_to_overwrite
from .terminal import Terminal

FORMAT, KIND = 1, "jetson-doctor share"
DEFAULT_FILE = "jetson-doctor.json"
_SHARED = ("python", "gpu", "torch", "power_mode", "disk_swap_bytes", "zram_bytes")


def board_part(root: Capture, live: Optional[Live], hide: Anonymiser) -> Dict[str, Any]:
    """The facts, and all that it takes to work them out again."""
    facts, packages = facts_in(root, live), root.packages()
    return {
        "facts": hide.values(facts),
        "live": hide.values(to_data(live)),
        "folders": hide.values(root.folders()),
        "files": {hide.text(path): hide.text(text) for path, text in sorted(root.files.items())},
        "links": {hide.text(path): hide.text(target) for path, target in sorted(root.links.items())},
        "dpkg": {hide.without_names(name): hide.without_names(version) for name, version in packages.items()},
    }


def _check(check: ReportedCheck, own: Collection[str], hide: Anonymiser) -> Mapping[str, Any]:
    """A journal and a command's output are left out, since they may hold anything. own are the doctor's own names."""
    reason = (check["reason"] or "").partition("\n")[0] if check["name"] in ("service", "command") else check["reason"]
    return {
        **hide.values({**check, "reason": reason, "causes": []}),
        "name": check["name"] if check["name"] in own else hide.text(check["name"]),
        "causes": [each["id"] for each in check["causes"]],
    }


def _results(options: Options, facts: Facts, hide: Anonymiser) -> Dict[str, Any]:
    try:
        examination = examine(options, facts)
    except Refusal as refusal:
        if options.python or options.service or options.user:
            raise
        return {
            "status": "failed",
            "checks": [{"name": "verify", "status": "failed", "reason": hide.text(str(refusal))}],
        }
    record, own = examination.record(), {check["name"] for check in examination.found["computed"]["checks"]}
    own -= {name for name in own for module in (*options.import_first, *options.packages) if module in name}
    return {
        "status": status_of(record["checks"]),
        **hide.values({key: record[key] for key in _SHARED}),
        "packages": {
            name if name in PAIR else hide.text(name): hide.values(each) for name, each in record["packages"].items()
        },
        "checks": [_check(check, own, hide) for check in record["checks"]],
    }


def run(options: Options, terminal: Terminal) -> int:
    path = options.file or (None if options.json else DEFAULT_FILE)
    chosen_checks(options.checks, options.import_first)
    if path:
        refuse_to_overwrite(path, lambda data: f'"kind": "{KIND}"'.encode() in data)
    if sys.stderr.isatty():
        Terminal(sys.stderr).line("Running the checks, which can take a few minutes.")
    root = Capture()
    live, hide = ask_live(root), Anonymiser(own_names(Root()))
    about = {"kind": KIND, "format": FORMAT, "doctor": digest_of(own_files())[:12]}
    shared = {**about, **board_part(root, live, hide), **_results(options, facts_in(root, live), hide)}
    if path:
        write_atomically(path, json.dumps(readable(shared), indent=2) + "\n")
    if options.json:
        terminal.json(shared)
    else:
        terminal.line(f"Wrote {path}, without this board's user names, host names, addresses and serial numbers.")
        terminal.line("An error of your own packages may name other things, so read it before you post it.")
    return 0
