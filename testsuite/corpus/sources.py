"""Fetching Debian's source packages, with no change to the system's own lists and no need to be root."""

import os
import re
import subprocess
from pathlib import Path

from trial import Failure, require

APT = Path("/etc/apt")
USUAL_FOLDER = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pat/corpus"


def is_installed(package: str) -> bool:
    command = ["dpkg-query", "-W", "-f", "${db:Status-Status}\n", package]
    return "installed" in subprocess.run(command, capture_output=True, text=True).stdout.split()


def write_source_lists(parts: Path) -> None:
    """The system's entries, turned to source packages."""
    for path in APT.glob("sources.list.d/*.sources"):
        (parts / path.name).write_text(re.sub(r"(?m)^Types:.*", "Types: deb-src", path.read_text()))
    for path in [*APT.glob("sources.list"), *APT.glob("sources.list.d/*.list")]:
        entries = re.findall(r"(?m)^\s*deb\s+(.*)", path.read_text())
        (parts / path.name).write_text("".join(f"deb-src {entry}\n" for entry in entries))


def download(name: str, folder: Path) -> None:
    state = folder / "apt"
    for part in "parts", "lists/partial", "cache":
        (state / part).mkdir(parents=True, exist_ok=True)
    write_source_lists(state / "parts")
    apt = ["apt-get", "-q", "-oDir::Etc::SourceList=/dev/null", f"-oDir::Etc::SourceParts={state}/parts"]
    apt += [f"-oDir::State::Lists={state}/lists", f"-oDir::Cache={state}/cache"]
    with (folder / "fetch.log").open("a") as log:
        # One entry without sources fails the update, although another may have ours.
        subprocess.call([*apt, "update"], stdout=log, stderr=log)
        status = subprocess.call([*apt, "source", "--only-source", name], cwd=folder, stdout=log, stderr=log)
    require(status == 0, f"cannot fetch {name}, which needs dpkg-dev and a Debian mirror; see {log.name}")


def unpacked(name: str, folder: Path) -> Path | None:
    return max((path for path in folder.glob(f"{name}-*") if (path / "debian").is_dir()), default=None)


def fetch(name: str, folder: Path) -> Path:
    """The unpacked source of NAME in FOLDER; it is downloaded unless it is there."""
    if unpacked(name, folder) is None:
        download(name, folder)
    path = unpacked(name, folder)
    if path is None:
        raise Failure(f"{name} was not unpacked in {folder}")
    return path
