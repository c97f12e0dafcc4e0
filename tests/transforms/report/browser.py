"""Headless Chromium that keeps to itself."""

import shutil
from contextlib import contextmanager

_FLAGS = "gpu quic background-networking component-update sync".split()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[f"--disable-{flag}" for flag in _FLAGS]
        )
