"""Builds the engine into the wheel.

Go's own variables apply. CGO_ENABLED=0 gives a wheel that runs on any Linux, and GOOS and GOARCH
one for another system.
"""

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
        self._go("build", "-ldflags=-s -w", "-o", str(binary), "./cmd/impugen")
        if version != "editable":
            build_data["force_include"][str(binary)] = f"impugen/{name}"
        build_data["pure_python"] = False
        if platform := _platform(system, processor, cgo == "1"):
            build_data["tag"] = f"py3-none-{platform}"
        else:
            build_data["infer_tag"] = True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()

    def _go(self, *args: str) -> str:
        return subprocess.check_output(["go", *args], cwd=self.root, text=True)
