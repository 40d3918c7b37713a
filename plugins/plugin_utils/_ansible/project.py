"""The user's folder that a run was started from, whose group_vars and host_vars apply to our plays."""

from functools import cache
from pathlib import Path

from ansible import context
from ansible.errors import AnsibleError

_COLLECTION = Path(__file__).resolve().parents[3]


def _folder_of(playbook: str) -> Path | None:
    """One of our own stands for the checkout, but only in a run from inside that."""
    path = Path(playbook).absolute()
    if not path.is_file() or path.parent.resolve() == _COLLECTION / "playbooks":
        return _COLLECTION if Path.cwd().is_relative_to(_COLLECTION) else None
    return path.parent.resolve()


def _may_lead_here(playbook: str) -> bool:
    path = Path(playbook)
    if not path.is_file():
        return playbook.startswith("edgeml.jetson.")
    return path.parent.resolve() == _COLLECTION / "playbooks" or b"import_playbook" in path.read_bytes()


def _has_variables(folder: Path | None) -> bool:
    return folder is not None and any((folder / name).is_dir() for name in ("group_vars", "host_vars"))


@cache
def project_folder() -> Path | None:
    """None where it has no variables."""
    folders = {_folder_of(playbook) for playbook in context.CLIARGS.get("args", ()) if _may_lead_here(playbook)}
    folder = next(filter(_has_variables, folders), None)
    if folder and len(folders) > 1:
        raise AnsibleError(
            f"The playbooks of this run lie in different folders, so it is unclear which of them the group_vars and "
            f"host_vars in {folder} are for. Run one playbook at a time, or move these beside the inventory."
        )
    return folder
