"""The project as users install it. It is built from a copy, so that the checkout stays clean."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path, PurePosixPath

import httpx
import psutil
import pytest
from commands import ROOT

NOT_SHIPPED = ("tests", "docs", "desktop")

pytestmark = pytest.mark.skipif(
    not (shutil.which("git") and (ROOT / ".git").exists()), reason="needs Git and a clone"
)


def run(*command, cwd, **variables):
    done = subprocess.run(command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def files():
    """Those that Git tracks, or would."""
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).stdout
    return [PurePosixPath(name) for name in names.split("\0") if (ROOT / name).is_file()]


@pytest.fixture(scope="module")
def shipped(files):
    """Everything in a package's folder. Of the root, only the modules and the mark of typing."""
    return {
        file
        for file in files
        if file.parts[0] not in NOT_SHIPPED
        and not any(part.startswith(".") for part in file.parts)
        and (len(file.parts) > 1 or file.suffix in (".py", ".typed"))
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("packaging")


@pytest.fixture
def source(files, tmp_path):
    copy = tmp_path / "a-clone"
    for file in files:
        (copy / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / file, copy / file)
    return copy


def test_every_package_and_data_file_is_listed(shipped):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    packages = {".".join(["touche", *file.parent.parts]) for file in shipped if file.suffix == ".py"}
    assert sorted(settings["packages"]) == sorted(packages)
    data = {
        PurePosixPath(path.relative_to(ROOT).as_posix())
        for package, patterns in settings["package-data"].items()
        for pattern in patterns
        for path in ROOT.joinpath(*package.split(".")[1:]).glob(pattern)
        if path.is_file()
    }
    assert data == {file for file in shipped if file.suffix != ".py"}


def wheel(source):
    """By way of the source archive, which is thus checked too."""
    run(sys.executable, "-m", "build", "--no-isolation", source, cwd=source.parent)
    return next((source / "dist").glob("*.whl"))


def git_url(source):
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*settings, "commit", "-m", "Copy"]):
        run("git", *command, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("make", [wheel, git_url])
@pytest.mark.slow
def test_an_installed_copy_solves_without_torch(make, source, shipped, folder):
    site = folder / "site"
    shutil.rmtree(site, ignore_errors=True)
    flags = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--no-cache-dir"]
    run(sys.executable, "-m", "pip", "install", *flags, "--target", site, make(source), cwd=folder)

    installed = [path for path in (site / "touche").rglob("*") if path.is_file()]
    assert {PurePosixPath(path.relative_to(site / "touche").as_posix()) for path in installed} == shipped
    assert {path.name for path in site.iterdir() if not path.suffix} - {"bin", "Scripts"} == {"touche"}
    [distribution] = distributions(path=[str(site)])
    needed = [each for each in distribution.requires if "extra ==" not in each]
    assert needed and not any("torch" in each or "baselines" in each for each in needed)

    # With the same home, the second install reuses the first one's compiled kernels.
    (site / "torch.py").write_text("raise SystemExit('torch was imported')", encoding="utf-8")
    variables = {"PYTHONPATH": str(site), "TOUCHE_HOME": str(folder / "home"), "NUMBA_CACHE_DIR": ""}
    variables["NUMBA_OPT"] = "0"  # quicker to compile; every other test runs the optimised kernels
    found = run(sys.executable, "-c", "import touche; print(touche.__file__)", cwd=folder, **variables)
    assert Path(found.stdout.strip()) == site / "touche" / "__init__.py"

    is_first = not (folder / "home").exists()
    script = shutil.which("touche", path=os.pathsep.join(str(site / name) for name in ("bin", "Scripts")))
    arguments = ["solve", "duelist", "garth", "karto", "--rules", "mind-game", "--json"]
    done = run(script, *arguments, cwd=folder, **variables)
    assert json.loads(done.stdout)["value"] == pytest.approx(0.9420598756, abs=1e-9)
    assert ("Compiling the solver" in done.stderr) == is_first


@pytest.mark.slow
def test_the_manuals_uv_line_leads_to_the_page(source, tmp_path):
    """To stay offline, uv installs Touché alone, and the libraries are those of this environment."""
    from uv import find_uv_bin

    manual = (ROOT / "docs" / "how-to" / "install.md").read_text(encoding="utf-8")
    [line] = re.findall(r"^uvx (.*)", manual, re.MULTILINE)
    arguments = shlex.split(line)
    arguments[arguments.index("--python") + 1] = sys.executable
    home = tmp_path / "a home"
    # GitHub's archive has everything in one folder, which is named after the repository and the branch.
    source.rename(tmp_path / "touche-main")
    shutil.make_archive(home / "Downloads" / "touche-main", "zip", tmp_path, "touche-main")
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    never = [re.match(r"[\w-]+", each)[0] + "; python_version < '3'" for each in needed]
    (home / "never.txt").write_text("\n".join(never), encoding="utf-8")

    offline = ["--offline", "--no-config", "--no-build-isolation", "--overrides", "never.txt"]
    command = [find_uv_bin(), "tool", "run", *offline, *arguments, "--port", "0", "--no-browser"]
    variables = {"PYTHONPATH": sysconfig.get_path("purelib")}
    variables |= {name: str(tmp_path / name) for name in ("UV_CACHE_DIR", "UV_TOOL_DIR")}
    with psutil.Popen(command, cwd=home, env=os.environ | variables, stdout=subprocess.PIPE) as uv:
        try:
            link = re.search(r"http://\S+", uv.stdout.readline().decode())[0]
            assert "<html" in httpx.get(link, trust_env=False, timeout=60).text
        finally:
            for process in (*uv.children(recursive=True), uv):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
