"""The Python packages of NVIDIA's desktop images: the index's builds of about the age of each Ubuntu's."""

import os
import shutil

from simulator import BUILD, run

PACKAGES = {
    "3.6": "numpy==1.13.3 scipy==0.19.1 pandas==0.22.0 matplotlib==2.1.1 "
    "cycler==0.10.0 pyparsing==2.2.0 python-dateutil==2.6.1 pytz==2018.3 six==1.11.0",
    "3.8": "numpy==1.17.4 scipy==1.3.3 pandas==0.25.3 matplotlib==3.1.2 "
    "cycler==0.10.0 kiwisolver==1.1.0 pyparsing==2.4.6 python-dateutil==2.7.3 pytz==2019.3 six==1.14.0",
    "3.10": "numpy==1.21.5 scipy==1.8.0 pandas==1.3.5 matplotlib==3.5.1 "
    "cycler==0.11.0 fonttools==4.29.1 kiwisolver==1.3.2 packaging==21.3 pillow==9.0.1 pyparsing==2.4.7 "
    "python-dateutil==2.8.1 pytz==2022.1 six==1.16.0",
    # Ubuntu has matplotlib 3.6.3, of which the index has no build for this Python.
    "3.12": "numpy==1.26.4 scipy==1.11.4 pandas==2.1.4 matplotlib==3.7.3 "
    "contourpy==1.1.1 cycler==0.11.0 fonttools==4.46.0 kiwisolver==1.4.5 packaging==24.0 pillow==10.2.0 "
    "pyparsing==3.1.1 python-dateutil==2.8.2 pytz==2024.1 six==1.16.0 tzdata==2024.1",
}


def add_desktop_packages(prefix, model):
    folder = prefix / f"lib/python{model.python}/site-packages"
    cpu = {"amd64": "x86_64", "arm64": "aarch64"}[model.arch]
    abi = f"cp{model.python.replace('.', '')}{'m' * (model.python == '3.6')}"
    run(
        *(BUILD / "venv/tools/bin/pip", "install", "--no-deps", "--no-compile", "--only-binary=:all:"),
        *("--python-version", model.python, "--abi", abi, "--ignore-requires-python", "--target", folder),
        *(f"--platform={platform}_{cpu}" for platform in ("manylinux2014", "manylinux_2_28")),
        *PACKAGES[model.python].split(),
    )
    for unused in (folder / "bin", *folder.glob("*/**/tests")):
        shutil.rmtree(unused, ignore_errors=True)
    # As apt leaves them: compiled, which a user cannot do here. Copying into an image rounds the times of files.
    for source in folder.rglob("*.py"):
        os.utime(source, (int(source.stat().st_mtime),) * 2)
    native = prefix if model.arch == "amd64" else BUILD / f"python/{model.python}"
    run(native / "bin/python3", "-m", "compileall", "-q", "-f", "-j0", folder, check=False)  # Some are for Python 2.
