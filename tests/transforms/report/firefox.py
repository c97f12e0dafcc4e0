"""Headless Firefox, driven through its own Marionette protocol."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

_PATIENCE = 90
_PREFERENCES = {
    "marionette.port": 0,
    # Marionette would turn this off, and give all files the one origin that users do not have.
    "security.fileuri.strict_origin_policy": True,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


def wait_for(find):
    """Return what `find` returns, as soon as that is true."""
    deadline = time.monotonic() + _PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "Firefox did not get there"
        time.sleep(0.05)
    return found


class Firefox:
    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._receive()
        self.send("WebDriver:NewSession", timeouts={"implicit": _PATIENCE * 1000})

    def send(self, command, **arguments):
        message = json.dumps([0, 1, command, arguments]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result and result.get("value")

    def _receive(self):
        size = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(size)))

    def go(self, path):
        self.send("WebDriver:Navigate", url=path.as_uri())

    def evaluate(self, expression):
        return self.send("WebDriver:ExecuteScript", script=f"return {expression}", sandbox=None)

    def find(self, xpath):
        """Wait for an element, and return its id."""
        [element] = self.send("WebDriver:FindElement", using="xpath", value=xpath).values()
        return element

    def click(self, xpath):
        self.send("WebDriver:ElementClick", id=self.find(xpath))


@contextmanager
def firefox(folder):
    """Start Firefox with the profile in `folder`. Downloads arrive in the folder too."""
    (profile := folder / "profile").mkdir(exist_ok=True)
    preferences = {**_PREFERENCES, "browser.download.dir": str(folder)}
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    (port := profile / "MarionetteActivePort").unlink(missing_ok=True)
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "install firefox-esr"
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            number = int(wait_for(lambda: port.exists() and port.read_text()))
            with socket.create_connection(("127.0.0.1", number), 2 * _PATIENCE) as connection:
                yield (browser := Firefox(connection))
                browser.send("Marionette:Quit")
            process.wait(_PATIENCE)
        finally:
            process.kill()
