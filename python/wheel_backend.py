"""Builds the program and its wheel for pip. It needs no package, so it works with no index."""

import base64
import hashlib
import os
import re
import subprocess
import sysconfig
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
METADATA = """Metadata-Version: 2.1
Name: weft
Version: {}
Summary: Runs Weft, a simulator of AI fabrics, and gives its results as data frames
Requires-Python: >=3.10
Provides-Extra: notebook
Requires-Dist: pandas; extra == "notebook"
Requires-Dist: matplotlib; extra == "notebook"
"""


def program() -> Path:
    if given := os.environ.get("WEFT_PROGRAM"):
        return Path(given)
    subprocess.run([ROOT / "scripts" / "build", "build", "weft"], cwd=ROOT, check=True)
    return ROOT / "build" / "weft"


def record_of(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(data)}\n"


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: object = None) -> str:
    version = re.findall(r"project\(\w+ VERSION ([\d.]+)", (ROOT / "CMakeLists.txt").read_text())[0]
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    info, name = f"weft-{version}.dist-info", f"weft-{version}-{tag}.whl"
    files = {f"weft/{path.name}": path for path in sorted((ROOT / "python" / "weft").iterdir())
             if path.is_file()} | {"weft/weft": program()}
    texts = {f"{info}/METADATA": METADATA.format(version),
             f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n"}
    with zipfile.ZipFile(Path(wheel_directory) / name, "w", zipfile.ZIP_DEFLATED,
                         strict_timestamps=False) as wheel:
        for place, path in files.items():
            wheel.write(path, place)
        for place, text in texts.items():
            wheel.writestr(place, text)
        record = "".join(record_of(place, wheel.read(place)) for place in wheel.namelist())
        wheel.writestr(f"{info}/RECORD", f"{record}{info}/RECORD,,\n")
    return name
