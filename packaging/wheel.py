"""Has Ninja build what goes in a wheel: the package, and a prefix for making one's own ops."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class NinjaHook(BuildHookInterface[Any]):  # type: ignore[misc, unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if missing := [tool for tool in ("ninja", "re2c") if not shutil.which(tool)]:
            sys.exit(
                f"error: building Rankwise needs {' and '.join(missing)} on PATH; "
                "on Debian and Ubuntu: apt install ninja-build re2c"
            )
        with_cuda = os.environ.get("RANKWISE_CUDA") == "1"
        package = "python-cuda" if with_cuda else "python"
        self.ninja("configure", "configure-python", *["configure-cuda"] * with_cuda)
        self.ninja("cuda" if with_cuda else "all", package)

        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = f"cp311-abi3-{platform}"
        build_data["pure_python"] = False
        build_data["force_include"][f"build/{package}/rankwise"] = "rankwise"
        # File by file, since Hatch would take nothing from a directory that is not selected.
        prefix = Path(self.root, "build")
        for part in ("bin", "include", "lib", "share"):
            for file in filter(Path.is_file, (prefix / part).rglob("*")):
                build_data["shared_data"][str(file)] = str(file.relative_to(prefix))

    def ninja(self, *targets: str) -> None:
        environment = {**os.environ, "PYTHON": sys.executable}
        subprocess.run(["ninja", *targets], cwd=self.root, env=environment, check=True)
