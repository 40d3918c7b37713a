"""One of the user's CUDA extensions."""

import posixpath

from ...module_utils._base.units import GIB
from .._settings.sources import Extension
from .recipe import BUILD_WHEEL, Command, Recipe

# Isolated, it would be compiled against a torch from the index. Without --use-pep517, a failure deletes the objects.
_PIP_WHEEL = "python -m pip wheel --verbose --no-deps --no-index --no-build-isolation --use-pep517 --no-cache-dir"


def extension_recipe(extension: Extension) -> Recipe:
    options = extension.options
    is_for_setup_py = bool(options) and not options[0].startswith(("--config-settings", "-C"))
    argv = BUILD_WHEEL if is_for_setup_py else [*_PIP_WHEEL.split(), "--wheel-dir={work}/out", "."]
    needed = ["setup.py"] if is_for_setup_py else ["setup.py", "pyproject.toml"]
    return Recipe(
        name=extension.name,
        tag=extension.source.tag,
        source=extension.source,
        steps=[Command("Compile", argv, posixpath.join("source", extension.subdirectory), options)],
        disk_bytes=1_000_000_000,
        job_bytes=3 * GIB,
        least_memory_bytes=3 * GIB,
        duration="from minutes to hours, by its size",
        needs_files=[tuple(posixpath.normpath(posixpath.join(extension.subdirectory, name)) for name in needed)],
        variables={"FORCE_CUDA": "1", "PIP_CONFIG_FILE": "/dev/null", "PIP_DISABLE_PIP_VERSION_CHECK": "1"},
        verbatim_variables=extension.environment,
        runtime_apt=extension.apt,
        packages=["setuptools<82", *extension.build_packages],  # 82 dropped pkg_resources, which many still import.
    )
