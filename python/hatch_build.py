"""Builds the engine into the wheel, with the licences of the modules that it links.

Go's own variables apply. CGO_ENABLED=0 gives a wheel that runs on any Linux, and GOOS and GOARCH
one for another system.
"""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_PLATFORMS = {
    ("linux", "amd64"): "linux_x86_64",
    ("linux", "arm64"): "linux_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
}

_LEGAL_FILE = re.compile(
    r"(.+[-_.])?((un)?licen[cs]e|copying|copyright|notice|patents|authors)([-_.].+)?", re.IGNORECASE
)


def _legal_files(package: Path, module: Path) -> list[Path]:
    """Return the licences and notices in a package's folder, and in those above it within its module."""
    folders = [folder for folder in (package, *package.parents) if folder.is_relative_to(module)]
    files = [file for folder in folders for file in folder.iterdir() if file.is_file() and file.suffix != ".go"]
    return [file for file in files if _LEGAL_FILE.fullmatch(file.name)]


def _platform(system: str, processor: str, cgo: bool) -> str | None:
    """Return the wheel's platform tag, if it is not simply this machine's."""
    tag = _PLATFORMS.get((system, processor))
    if tag and system == "linux" and not cgo:  # the binary is static
        return tag.replace("linux", "manylinux_2_17") + "." + tag.replace("linux", "musllinux_1_1")
    return tag


class EngineHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if shutil.which("go") is None:
            raise RuntimeError("building impugen from source needs Go (https://go.dev/dl); a wheel does not")
        system, processor, cgo = self._go("env", "GOOS", "GOARCH", "CGO_ENABLED").split()
        name = "impugen.exe" if system == "windows" else "impugen"
        self._folder = tempfile.TemporaryDirectory()
        # An editable install runs the package where it lies.
        binary = Path(self.root, "python", "impugen", name) if version == "editable" else Path(self._folder.name, name)
        self._go("build", "-trimpath", "-ldflags=-s -w", "-o", str(binary), "./cmd/impugen")
        if version != "editable":
            build_data["force_include"][str(binary)] = f"impugen/{name}"
            build_data["force_include"].update(self._licences())
        build_data["pure_python"] = False
        if platform := _platform(system, processor, cgo == "1"):
            build_data["tag"] = f"py3-none-{platform}"
        else:
            build_data["infer_tag"] = True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()

    def _licences(self) -> dict[str, str]:
        """Map the licences and notices of everything that the binary links to their places in the wheel."""
        layout = (
            "{{if .Standard}}go\t{{.Root}}\t{{.Dir}}"
            "{{else if not .Module.Main}}{{.Module.Path}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}"
        )
        places = {}
        for line in self._go("list", "-deps", "-f", layout, "./cmd/impugen").splitlines():
            name, module, package = line.split("\t")
            files = _legal_files(Path(package), Path(module))
            if not files and name != "go":  # a system's own Go may keep its licence elsewhere
                raise RuntimeError(f"the module {name} has no licence to ship with the wheel")
            places.update(
                {str(file): f"impugen/licenses/{name}/{file.relative_to(module).as_posix()}" for file in files}
            )
        return places

    def _go(self, *args: str) -> str:
        return subprocess.check_output(["go", *args], cwd=self.root, text=True)
