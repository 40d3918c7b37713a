"""Install a Python from conda-forge, which has the old releases that JetPack ships. Runs in the tools environment."""

import argparse
import asyncio
import os
import shutil

import rattler

RELEASES = {"3.6": "3.6.15", "3.8": "3.8.20", "3.10": "3.10.18", "3.12": "3.12.12", "3.13": "3.13.7"}


async def install(specs, folder, platform, final_folder):
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        platforms=[platform, "noarch"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    shutil.rmtree(folder, ignore_errors=True)
    await rattler.install(
        records,
        target_prefix=os.path.abspath(folder),
        alternative_target_prefix=final_folder,
        execute_link_scripts=False,
        show_progress=False,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specs", help="a Python such as 3.8, or conda packages with commas between them")
    parser.add_argument("folder")
    parser.add_argument("--platform", default="linux-64")
    parser.add_argument("--final-folder", help="where it will run from, if it is to be moved")
    options = vars(parser.parse_args())
    specs = [f"python =={RELEASES[spec]}" if spec in RELEASES else spec for spec in options.pop("specs").split(",")]
    asyncio.run(install(specs, **options))
    os._exit(0)  # rattler's threads can crash an interpreter that is shutting down.
