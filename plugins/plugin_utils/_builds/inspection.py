"""Looks inside a build's source before it starts, and inside its result before that is kept."""

import zipfile
from pathlib import Path

from ...module_utils._base.errors import Refusal
from ...module_utils._formats.archives import ARCHIVE_ERRORS, members, top_folder, unpack_tree
from ...module_utils._formats.binaries import binary_info
from ...module_utils._formats.distributions import PAIR
from ...module_utils._formats.gpu_code import GpuCode, parse_capability
from ...module_utils._system.filesystems import bytes_under
from .._catalog.contents import FileContents
from .._catalog.resolve import Board
from .._catalog.wheel_names import WheelName
from .._store.inspection import inspect_wheel, torch_cuda_of
from .._store.store import Store
from .builds import Build
from .recipe import Recipe

_NO_ARCHIVE = "it is not a tar or zip archive, or is cut short"
_MAX_EDITED_BYTES = 16 << 20


def inspect_archive(path: Path) -> FileContents:
    try:
        if not sum(1 for _ in members(str(path))):
            raise Refusal("it holds no file")
    except ARCHIVE_ERRORS:
        raise Refusal(_NO_ARCHIVE) from None
    return {}


def _try_recipe(recipe: Recipe, path: Path) -> bool:
    names, texts, edited = [], {}, {edit.file for edit in recipe.edits}
    for member in members(str(path)):
        names.append(member.name)
        if {member.name, member.name.partition("/")[2]} & edited and member.link is None:
            texts[member.name] = member.open().read(_MAX_EDITED_BYTES).decode("utf-8", "surrogateescape")
    top, held = top_folder(names), set(names)
    for needed in recipe.needs_files:
        choices = [needed] if isinstance(needed, str) else needed
        if not any(top + name in held for name in choices):
            raise Refusal(f"it has no {' or '.join(choices)}")
    for edit in recipe.edits:
        if top + edit.file not in texts:
            raise edit.misfit(f"there is no {edit.file}")
        texts[top + edit.file] = edit.applied_to(texts[top + edit.file])
    return True


def check_source(build: Build, sha256: str, store: Store) -> None:
    """After the source is stored, since it may suit other boards."""
    recipe = build.recipe
    try:
        subject = [sha256, recipe.needs_files, recipe.edits]
        store.remembered("sources", subject, lambda: _try_recipe(recipe, store.path_of(sha256)))
    except Refusal as refusal:
        raise Refusal(
            f"The source of {build.title} cannot be built: {refusal}. Nothing was compiled. Give a source that fits "
            f"with {recipe.source.variable}."
        ) from None


def _check_libraries(build: Build, path: Path) -> list[str]:
    """Returns cautions."""
    recipe, arch = build.recipe, build.platform.arch
    found, capability = binary_info(str(path), arch), parse_capability(arch)
    needed = [name for library in found["libraries"] for name in library["needed"]]
    for wanted in [*recipe.needs_libraries, *(["libmagma"] if build.magma else [])]:
        if not any(name.startswith(wanted) for name in needed):
            raise Refusal(f"it does not use {wanted}, so its build did not find that")
    if not recipe.has_gpu_code:
        return []
    if found["verdict"] in ("no_gpu_code", "unknown"):
        raise Refusal("; ".join(["it holds no GPU code at all", *found["unknown"][:1]]))
    for library in found["libraries"]:
        code = GpuCode(library["sass"], library["ptx"], [])
        if code.verdict(capability) == "none":
            raise Refusal(
                f"its {library['name']} has no code for this GPU, {arch}, only for {', '.join(code.archs())}. The "
                "project ignores TORCH_CUDA_ARCH_LIST: name the GPU in its own options or environment"
            )
    if found["verdict"] == "exact":
        return []
    archs = ", ".join(GpuCode(found["sass"], found["ptx"], []).archs())
    return [f"{build.title} has code for {archs}, and none made for {arch}. It may run, but that is not proven."]


def _inspect_magma(build: Build, path: Path) -> FileContents:
    folder = path.with_name("unpacked")
    unpack_tree(str(path), str(folder))
    if lacking := [name for name in ("lib/libmagma.so", "include/magma_v2.h") if not (folder / name).exists()]:
        raise Refusal(f"it has no {lacking[0]}")
    sizes: FileContents = {"bytes": path.stat().st_size, "installed_bytes": bytes_under(str(folder))}
    return {"filename": build.file.filename, **sizes, "cautions": _check_libraries(build, folder)}


def inspect_result(build: Build, filename: str, path: Path) -> FileContents:
    """The store's record of it."""
    if build.kind == "magma":
        return _inspect_magma(build, path)
    name, platform = WheelName.parse(filename), build.platform
    if name.project in PAIR if build.kind == "extension" else name.project != build.kind:
        raise Refusal(f"it is a wheel of {name.project}")
    contents = inspect_wheel(name, None, Board(platform.l4t, None, platform.machine, platform.python), None, path)
    if build.kind == "torch":
        with zipfile.ZipFile(path) as wheel:
            if not torch_cuda_of(wheel):
                raise Refusal("it was built without CUDA")
    return {"filename": filename, "name": name.project, **contents, "cautions": _check_libraries(build, path)}
