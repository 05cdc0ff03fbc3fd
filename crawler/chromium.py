"""Which Chromium to run, and how."""

import os
import re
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
_SANDBOX_FAILURE = re.compile("No usable sandbox|sandboxing failed|Failed to move to new|SUID sandbox helper")
_START_MILLISECONDS = 60_000  # a cold start on a small, busy machine
_PLAYWRIGHT_CACHES = {"darwin": "~/Library/Caches/ms-playwright", "win32": "~/AppData/Local/ms-playwright"}
_PLAYWRIGHT_PROGRAMS = ("chrome-linux*/chrome", "chrome-mac*/*.app/Contents/MacOS/*", "chrome-win*/chrome.exe")


def find_chromium(setting: str | None) -> str | None:
    """Return the path of the Chromium that the setting names, else the first on PATH, else Playwright's."""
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


def diagnose_chromium(setting: str | None) -> str | None:
    """Start Chromium as a crawl would. Return why it fails and what to do about it, or None if it works."""
    from playwright.sync_api import Error, sync_playwright

    try:
        with sync_playwright() as playwright:
            playwright.chromium.launch(**launch_options(setting), timeout=_START_MILLISECONDS).close()
    except Error as error:
        return launch_failure(error)
    return None


def launch_failure(error: Exception) -> str:
    """Explain an error of `chromium.launch` in one line."""
    if _SANDBOX_FAILURE.search(str(error)):
        return (
            "Chromium's sandbox needs user namespaces: allow them in the container's seccomp profile, "
            "or on Ubuntu give Chromium an AppArmor profile with `userns`"
        )
    return "Chromium does not start: " + (str(error).partition("\n")[0][:150] or type(error).__name__)


def _installed_by_playwright() -> str | None:
    usual = _PLAYWRIGHT_CACHES.get(sys.platform, "~/.cache/ms-playwright")
    cache = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or usual).expanduser()
    found = [str(path) for program in _PLAYWRIGHT_PROGRAMS for path in cache.glob(f"chromium-*/{program}")]
    return max(found, default=None)
