"""A bundle's apt packages on the controller: their record, and their way onto a board."""

from typing import Any

from ...module_utils._base.errors import Refusal
from .._ansible.action import BoardAction
from .._store.records import is_file_record
from .._store.store import Store, digest_of
from .carrier import Carrier, hand_over


def apt_record(store: Store, platform: str) -> dict[str, Any]:
    """names and optional are what was asked for, and packages is all that this takes."""
    record = store.read("apt", digest_of(platform)) or {}
    is_whole = all(isinstance(record.get(key), list) for key in ("names", "optional", "packages")) and all(
        is_file_record(package) and {"package", "control"} <= set(package) for package in record["packages"]
    )
    return record if is_whole else {"platform": platform, "names": [], "optional": [], "packages": []}


def _index(packages: list[dict[str, Any]]) -> str:
    return "".join(
        f"{each['control']}Filename: pool/{each['sha256']}.deb\nSHA256: {each['sha256']}\n\n" for each in packages
    )


def _from_bundle(action: BoardAction, store: Store, options: dict[str, Any]) -> dict[str, Any]:
    asked = action.run_module("_apt_offline", step="ask", **options)
    if "platform" not in asked:
        return asked
    packages = apt_record(store, asked["platform"])["packages"]
    options["index_file"] = hand_over(action, "Packages", _index(packages))
    try:
        predicted = action.run_module("_apt_offline", step="predict", **options)
    except Refusal as refusal:
        none = "" if packages else f"\n{store.root.parent} has no apt packages for {asked['platform']}."
        raise Refusal(f"{refusal}{none}") from None
    needed = [package for package in packages if package["package"] in predicted["unpacks"]]
    if lost := [package["package"] for package in needed if not store.holds(package["sha256"])]:
        raise store.missing([f"the apt package {name}" for name in lost])
    if action._task.check_mode:
        return predicted
    hashes = [package["sha256"] for package in needed]
    Carrier(action, store).send([{"filename": f"{sha256}.deb", "sha256": sha256} for sha256 in hashes], predicted)
    return action.run_module("_apt_offline", step="install", sent=hashes, **options)


def ensure_apt(action: BoardAction, **options: Any) -> dict[str, Any]:
    """The module apt_packages, or with jetson_offline the same from the store."""
    store = action.read_settings()[0].store()
    if not store.network.is_offline:
        return action.run_module("apt_packages", **options)
    answer = _from_bundle(action, store, options)
    for caution in answer.get("cautions", []):
        action.warn(caution)
    return {key: answer[key] for key in ("packages", "download_bytes", "installed_bytes") if key in answer}
