"""Finds out whether Ansible can use a board's Python, and sends the private interpreter where it cannot."""

from ansible.errors import AnsibleConnectionFailure, AnsibleError

from ..module_utils._base.changes import Change
from ..module_utils._base.errors import Refusal
from ..module_utils._explain.board import Board as KnownBoard
from ..module_utils._facts.detect import SYSTEM_PYTHON
from ..module_utils._verdict.findings import Finding
from ..plugin_utils._ansible import board_python
from ..plugin_utils._ansible.action import BoardAction
from ..plugin_utils._ansible.board_python import BoardPython, Bootstrapped
from ..plugin_utils._ansible.carrier import put
from ..plugin_utils._catalog import private_python, values
from ..plugin_utils._report.artifacts import artifact_of
from ..plugin_utils._report.ssh_output import last_words

_SKIP = "jetson_skip_unreachable"
_OFF = {"board-does-not-answer", "board-name-unknown", "ssh-not-served", "ssh-connection-lost"}
SPARE_KIB = 30 * 1024  # For bytecode, and so that no card is filled to the brim.


def _shortfall(found: BoardPython) -> str:
    has = f"{found['python']} is {found['version']}" if found["version"] else "none was found"
    return f"{board_python.requirement()}, and {has}"


class ActionModule(BoardAction):
    def _can_become_root(self) -> bool:
        if not self._connection.become:
            return False
        try:
            return board_python.call(self, "eval", 'tell uid "$(id -u)"', as_root=True)["uid"] == "0"
        except (AnsibleError, Refusal) as error:
            is_optional = self.variables.get("__jetson_sudo_is_optional") and not self.playbook
            if isinstance(error, AnsibleConnectionFailure) or not is_optional:
                raise
            self.warn(f"The private interpreter is the login user's own, because sudo did not work: {error}")
            return False

    def _send(self, found: BoardPython, as_root: bool) -> str:
        file, store = self.python_archive(), self.settings.store(check_mode=self._task.check_mode)
        if file.sha256 == private_python.DEFAULT["sha256"]:
            private_python.require_machine(file, private_python.DEFAULT_MACHINE, found["machine"])
        contents = store.obtain(file, file.sha256, private_python.inspect_archive, self.say)
        private_python.require_machine(file, contents["machine"], found["machine"])
        sha256, archive = contents["sha256"], store.path_of(contents["sha256"])
        archive_kib = archive.stat().st_size // 1024 + 1

        inbox = board_python.call(self, "open_inbox", archive_kib).get("inbox")
        if not inbox:
            raise Refusal(f"Neither /var/tmp nor /tmp has {archive_kib:,} KiB for the private interpreter. Make room.")
        put(self._connection, archive, inbox)
        kib = archive_kib + contents["unpacked_bytes"] // 1024 + SPARE_KIB
        arguments = (board_python.oldest_python(), board_python.copy_name(sha256), inbox, sha256, kib)
        told = board_python.call(self, "unpack", *arguments, as_root=as_root)
        if "problem" in told:
            raise Refusal(
                f"The private interpreter {file.filename} was not installed: {told['problem']}. "
                f"{private_python.VARIABLE} can name another."
            )
        if "copy" not in told:
            raise Refusal(f"The private interpreter has no place: {told['unfit']}. Put one of them right.")
        if "made" in told:
            self.result["changed"] = True
            if not (self.check_mode or self.playbook == "uninstall"):
                self.announce(Change("bootstrap", f"give Ansible a private interpreter in {told['copy']}"))
            self.say(f"Gave Ansible a private interpreter in {told['copy']}")
        return told["copy"]

    def _provide(self, found: BoardPython) -> Bootstrapped:
        if not board_python.is_handed_over(self.variables):
            raise Refusal(
                f"{_shortfall(found)}. ansible_python_interpreter is set with -e, set_fact or a role parameter, so the "
                "private interpreter cannot take its place. Drop that setting, or move it to the inventory."
            )
        if board_python.is_local(self._connection.transport) or found["is_roots"]:
            return {"found": found, "is_settled": True}
        as_root = found["login"] == "root" or self._can_become_root()
        if as_root or not found["copy"]:
            found = {**found, "copy": self._send(found, as_root), "is_roots": as_root}
        # A copy that the login user can write to is not for root, so each later role looks at this again.
        return {"found": found, "is_settled": as_root}

    def _skip_if_off(self, error: AnsibleConnectionFailure) -> None:
        """A board that turns the login down is not off, and neither is one that went silent after a change."""
        check = Finding("connection", "failed", last_words(str(error))).explained(KnownBoard())
        is_off = not _OFF.isdisjoint(cause["id"] for cause in check["causes"][:1]) and not self.record.changes
        if not (is_off and self.playbook and values.flag(_SKIP, self.given(_SKIP) or False)):
            raise error
        self.record.is_off = True
        self.record.examined = {"unreachable": True, "checks": [{**check, "status": "skipped"}]}
        self.report(record=self.record.examined, is_off=True)
        self.hand_to_awx({self.name: artifact_of(self.record.examined)})

    def act(self) -> Bootstrapped | dict[str, bool]:
        try:
            found = self.board_python()
        except AnsibleConnectionFailure as error:
            self._skip_if_off(error)
            return {"is_settled": False}
        if self._task.args.get("step") == "provide":
            return self._provide(found)
        if not (found["will_do"] or found["is_jetson"]):
            raise Refusal(
                f"This is not a Jetson, so it gets no private interpreter: {_shortfall(found)}. "
                "Take it out of the inventory, or name the boards with jetson_hosts."
            )
        # Where every ansible-core would discover the same, spare it the round trips.
        is_certain = found["way"] == "discovered" or (found["way"], found["python"]) == ("auto", SYSTEM_PYTHON)
        if found["will_do"] and is_certain:
            self.result["ansible_facts"] = {"discovered_interpreter_python": found["python"]}
        return {"found": found, "is_settled": found["will_do"]}
