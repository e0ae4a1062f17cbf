"""Installs the package in a fresh environment outside the checkout, and uses it there.

Usage: check_package.py PROGRAM. The environment sees Debian's pandas, so nothing is downloaded.
"""

import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent

with tempfile.TemporaryDirectory() as scratch:
    venv.create(scratch, system_site_packages=True)
    python = Path(scratch) / "bin" / "python"

    def call(*words):
        subprocess.run([python, *words], cwd=scratch, check=True,
                       env={**os.environ, "WEFT_PROGRAM": sys.argv[1], "MPLBACKEND": "agg"})

    call("-m", "pip", "install", "--quiet", "--no-index", ROOT)
    call("-c", "import sys; sys.modules['pandas'] = None; import weft; "
         "assert weft.run({'topology.kind': 'direct', 'workload.kind': 'barrier'}).finish_ns > 0")
    call(HERE / "use_package.py")
    for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs/guide/python.md").read_text(),
                            re.DOTALL):
        call("-c", block)
    assert (Path(scratch) / "sweep.png").stat().st_size > 0
