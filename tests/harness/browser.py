"""Headless Chromium, which can reach nothing but loopback."""

import base64
import hashlib
import os
import shutil

import pytest
from cryptography import x509

from tabclaw import signing
from tests.harness.device import TIMEOUT_S

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PHONE = {"viewport": {"width": 360, "height": 640}, "device_scale_factor": 2, "is_mobile": True}


@pytest.fixture(scope="module")
def launch():
    """Starts Chromium, with further flags."""
    from playwright.sync_api import expect, sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    program = program or shutil.which("google-chrome")
    if program is None:
        report = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        report("The page's tests need Chromium on PATH (Debian: apt install chromium)")
    expect.set_options(timeout=TIMEOUT_S * 1000)
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(
            executable_path=program, args=[*CHROMIUM_FLAGS, *flags]
        )


@pytest.fixture(scope="module")
def browser(launch):
    return launch()


@pytest.fixture
def phone(launch, device):
    """A page, in a browser that accepts this device's key and no other.

    A script's error, a breach of the page's policy or an outside request fails.
    """
    authority = x509.load_pem_x509_certificate(device.request("certificate")["pem"].encode())
    key = hashlib.sha256(base64.b64decode(signing.encoded(authority.public_key()))).digest()
    browser = launch("--ignore-certificate-errors-spki-list=" + base64.b64encode(key).decode())
    context = browser.new_context(**PHONE)
    page = context.new_page()
    page.set_default_timeout(TIMEOUT_S * 1000)
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda said: "Security Policy" in said.text and problems.append(said.text))
    page.on("request", lambda asked: "//127.0.0.1:" in asked.url or problems.append(asked.url))
    yield page
    browser.close()
    assert problems == []
