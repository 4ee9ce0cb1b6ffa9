"""Starting Chromium."""

import asyncio
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

# The first two are hidden pages that Chromium loads for every window. This list replaces Playwright's own, so the
# rest are those of its that keep the browser quiet.
_UNWANTED = (
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "AimEnabled", "HttpsUpgrades", "LensOverlay", "MediaRouter"),
    *("NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "PreconnectToSearch", "Translate"),
)
FLAGS = [
    f"--disable-features={','.join(_UNWANTED)}",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class Chromium:
    """One Playwright and one browser for a whole run. Use them only within `in_use`."""

    def __init__(self):
        if not shutil.which("chromium"):
            pytest.skip("chromium is not on PATH")
        self._playwright = sync_playwright().start()
        self._loop = asyncio.get_running_loop()
        # The same engine without the browser's own windows, which is a quarter less work. It shows no notifications.
        self.shared = self._launch(shutil.which("chromium-headless-shell") or shutil.which("chromium"))
        asyncio._set_running_loop(None)

    def _launch(self, program, *flags):
        return self._playwright.chromium.launch(executable_path=program, args=[*FLAGS, *flags])

    @contextmanager
    def in_use(self):
        """Playwright leaves its event loop marked as running, and asyncio tests cannot start while it is."""
        before = asyncio._get_running_loop()
        asyncio._set_running_loop(self._loop)
        try:
            yield self.shared
        finally:
            asyncio._set_running_loop(before)

    @contextmanager
    def whole(self, *flags):
        """Give a browser of one's own, with all its parts."""
        with self.in_use(), self._launch(shutil.which("chromium"), *flags) as browser:
            yield browser

    def stop(self):
        with self.in_use():
            self._playwright.stop()
