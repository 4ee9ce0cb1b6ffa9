"""Installing packages outside the checkout, and outside the tests' own environment."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def pip_install(site, *what):
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--target", site, *what], check=True)


def install_wheel(folder):
    """Build Diceless, install it in a folder of its own, and give that folder."""
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    pip_install(folder / "site", *folder.glob("*.whl"))
    return folder / "site"
