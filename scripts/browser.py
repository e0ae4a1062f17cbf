"""Drives headless Chromium through its DevTools pipe, for the reports' tests and pictures."""

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Optional

TIMEOUT_S = 120
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
         "--disable-dev-shm-usage", "--remote-debugging-pipe"]


def find_chromium() -> Optional[str]:
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


class Browser:
    """One tab. It keeps the errors and the requests of the page that is open."""

    def __init__(self, program: str) -> None:
        self.errors: list[str] = []
        self.requests: list[str] = []
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._unread = b""
        self._calls = 0
        self._is_loaded = False
        self._session: dict[str, str] = {}
        flags = FLAGS + [f"--user-data-dir={self._profile.name}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")  # it does not start as root otherwise
        # Chromium wants the pipe on descriptors 3 and 4.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", program, *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Network.setBlockedURLs", urls=["http://*", "https://*", "ws://*", "wss://*"])

    def close(self) -> None:
        try:
            self._process.communicate(b'{"id": 0, "method": "Browser.close"}\0', timeout=20)
        except subprocess.TimeoutExpired:
            self._process.kill()
        self._profile.cleanup()

    def call(self, method: str, **params: Any) -> Any:
        assert self._process.stdin
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (reply := self._receive()).get("id") != self._calls:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def open(self, page: Path, width: int = 1200, dark: bool = False) -> None:
        self._resize(width, 900)
        self.call("Emulation.setEmulatedMedia", features=[
            {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}])
        self.errors, self.requests, self._is_loaded = [], [], False
        self.call("Page.navigate", url=page.resolve().as_uri())
        while not self._is_loaded:
            self._receive()
        self._await_frame()

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                          awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["result"].get("description"))
        return reply["result"].get("value")

    def screenshot(self, height: Optional[int] = None) -> bytes:
        """A PNG of the top of the page, or of all of it."""
        width, whole = self.evaluate("[innerWidth, document.documentElement.scrollHeight]")
        # A capture beyond the window resizes it, and can catch the charts blank.
        self._resize(width, min(height or whole, whole))
        for _ in range(3):
            self._await_frame()
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def _resize(self, width: int, height: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def _await_frame(self) -> None:
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def _receive(self) -> Any:
        assert self._process.stdout
        while b"\0" not in self._unread:
            pipe = self._process.stdout.fileno()
            ready = select.select([pipe], [], [], TIMEOUT_S)[0]
            if not ready or not (chunk := os.read(pipe, 1 << 20)):
                raise RuntimeError("Chromium has ended, or does not answer")
            self._unread += chunk
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        method, params = message.get("method"), message.get("params")
        if method == "Page.loadEventFired":
            self._is_loaded = True
        elif method == "Network.requestWillBeSent":
            self.requests.append(params["request"]["url"])
        elif method == "Runtime.exceptionThrown":
            self.errors.append(params["exceptionDetails"]["exception"].get("description", "throw"))
        elif method == "Runtime.consoleAPICalled":
            self.errors.append(f"console.{params['type']}: {params['args']}")
        elif method == "Log.entryAdded" and params["entry"]["level"] in ("error", "warning"):
            self.errors.append(params["entry"]["text"])
        return message
