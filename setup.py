"""Builds the program, and puts it in the Python package."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
SCRATCH = ROOT / "build" / "python"


class BuildWithProgram(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        program = os.environ.get("WEFT_PROGRAM")
        if not program:
            subprocess.run([ROOT / "scripts" / "build", "build", "weft"], cwd=ROOT, check=True)
        shutil.copy(program or ROOT / "build" / "weft", Path(self.build_lib) / "weft" / "weft")


class NativeDistribution(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:  # so that the wheel names its platform
        return True


SCRATCH.mkdir(parents=True, exist_ok=True)
version = re.findall(r"project\(\w+ VERSION ([\d.]+)", (ROOT / "CMakeLists.txt").read_text())[0]
setup(version=version, cmdclass={"build_py": BuildWithProgram}, distclass=NativeDistribution,
      options={"build": {"build_base": str(SCRATCH)}, "egg_info": {"egg_base": "build/python"}})
