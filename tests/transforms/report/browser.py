"""Headless Chromium that keeps to itself."""

import json
import shutil
from contextlib import contextmanager

_FLAGS = "gpu quic background-networking component-update sync".split()
PHONE = {"width": 360, "height": 740}


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[f"--disable-{flag}" for flag in _FLAGS]
        )


def names(tab):
    return [name.split()[0] for name in tab.locator("#list a:visible").all_inner_texts()]


def open_page(tab, title):
    """Follow a link of the list, and wait until the page's scripts have run."""
    tab.locator("#list").get_by_role("link", name=title).click()
    tab.wait_for_url("**/pages/*")


def block(tab, text):
    return tab.locator(".block", has_text=text)


def downloaded(tab, control, folder):
    with tab.expect_download() as waiting:
        control.click()
    waiting.value.save_as(path := folder / waiting.value.suggested_filename)
    return path


def saved_labels(tab, folder):
    path = downloaded(tab, tab.get_by_role("button", name="Save labels"), folder)
    return path, [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]
