"""Which Chromium to run, and how."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any

_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# Without these, Chromium contacts its maker as it starts.
_QUIET_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
)
_PLAYWRIGHT_CACHES = {"darwin": "~/Library/Caches/ms-playwright", "win32": "~/AppData/Local/ms-playwright"}
_PLAYWRIGHT_PROGRAMS = ("chrome-linux*/chrome", "chrome-mac*/*.app/Contents/MacOS/*", "chrome-win*/chrome.exe")


def find_chromium(setting: str | None) -> str | None:
    """The program that the setting names; without one, the first on PATH, else the one that Playwright installed."""
    if setting:
        return shutil.which(str(Path(setting).expanduser()))
    return next(filter(None, map(shutil.which, _COMMANDS)), None) or _installed_by_playwright()


def launch_options(setting: str | None) -> dict[str, Any]:
    """Keyword arguments for Playwright's `chromium.launch`."""
    return {
        "executable_path": find_chromium(setting) or setting,
        "args": list(_QUIET_FLAGS),
        # Chromium refuses to start its sandbox as root.
        "chromium_sandbox": sys.platform == "win32" or os.geteuid() != 0,
    }


def _installed_by_playwright() -> str | None:
    usual = _PLAYWRIGHT_CACHES.get(sys.platform, "~/.cache/ms-playwright")
    cache = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or usual).expanduser()
    found = [str(path) for program in _PLAYWRIGHT_PROGRAMS for path in cache.glob(f"chromium-*/{program}")]
    return max(found, default=None)
