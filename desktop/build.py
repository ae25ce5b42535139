"""Build the app that starts with a double click, for the system that this runs on.

    pip install ".[desktop]"
    python desktop/build.py

It makes the folder dist/Touche from this checkout's source, and an archive of that folder beside it.
"""

import platform
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from touche.app.launcher import PHONES_PROGRAM, PROGRAM  # pyright: ignore[reportMissingImports]

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK, DIST = ROOT / "build" / "desktop", ROOT / "dist"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))

# The page needs none of these floors.
UNUSED_FLOORS = ("touche.envs", "touche.experiments", "touche.training")
# PyInstaller follows every import, even one that only a chart, a notebook or a library's own tests reach.
UNUSED_LIBRARIES = (
    *("torch", "stable_baselines3", "gymnasium", "pettingzoo"),
    *("matplotlib", "PIL", "nashpy", "pandas", "dask", "IPython"),
    *("tkinter", "pytest", "hypothesis", "setuptools"),
)


def package_files() -> Iterator[Path]:
    """The modules and data that a wheel would hold, less the unused floors, relative to the root."""
    settings = PROJECT["tool"]["setuptools"]
    for package in settings["packages"]:
        if package.startswith(UNUSED_FLOORS):
            continue
        folder = ROOT.joinpath(*package.split(".")[1:])
        for pattern in ("*.py", *settings["package-data"].get(package, [])):
            yield from (path.relative_to(ROOT) for path in folder.glob(pattern) if path.is_file())


def copy_package(package: Path) -> None:
    """Copy the source to a folder of the package's name, which a checkout's root need not have."""
    for file in package_files():
        (package / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / file, package / file)


def module_names(package: Path) -> Iterator[str]:
    """Every module in a package's folder."""
    for path in sorted(package.rglob("*.py")):
        parts = path.relative_to(package.parent).with_suffix("").parts
        yield ".".join(parts).removesuffix(".__init__")


def freeze(package: Path) -> Path:
    """Run PyInstaller, and return the program that it made."""
    options = [
        f"--name={PROGRAM}",
        "--onedir",
        "--console",
        "--noconfirm",
        "--noupx",
        "--log-level=WARN",
        f"--distpath={DIST}",
        f"--workpath={WORK}",
        f"--specpath={WORK}",
        f"--paths={package.parent}",
        # The source goes in with the data, because the cache of kernels is named after it. Without it, a
        # new app would run the machine code of an old one.
        f"--add-data={package}:touche",
        "--collect-data=fastapi_offline",
        # This has the version that the server reads, and the libraries' licences.
        "--recursive-copy-metadata=touche",
        # Games and public names are imported by name, where PyInstaller cannot follow.
        *(f"--hidden-import={name}" for name in module_names(package)),
        *(f"--exclude-module={name}" for name in (*UNUSED_FLOORS, *UNUSED_LIBRARIES)),
    ]
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, HERE / "start.py"], cwd=WORK, check=True)
    return DIST / PROGRAM / (f"{PROGRAM}.exe" if sys.platform == "win32" else PROGRAM)


def archive(folder: Path) -> str:
    """Pack the app, and return the archive's path. A ZIP file would lose Linux's links and permissions."""
    name = f"touche-{PROJECT['project']['version']}-{platform.system()}-{platform.machine()}".lower()
    kind = "zip" if sys.platform == "win32" else "gztar"
    return shutil.make_archive(str(DIST / name), kind, root_dir=folder.parent, base_dir=folder.name)


def main() -> None:
    """Build the folder and its archive."""
    shutil.rmtree(WORK, ignore_errors=True)
    package = WORK / "source" / "touche"
    copy_package(package)
    program = freeze(package)
    shutil.copy(program, program.with_stem(PHONES_PROGRAM))
    shutil.copy(HERE / "Read me.txt", program.parent)
    shutil.copy(ROOT / "LICENSE", program.parent / "Licence.txt")
    print(f"Built {program.parent} and {archive(program.parent)}")


if __name__ == "__main__":
    main()
