"""Firefox and WebKitGTK as Debian builds them, which Playwright cannot drive.

Both take WebDriver's commands: WebKit over HTTP, and Firefox over its own socket, since Debian has no geckodriver.
Whatever either asks of another host goes to a proxy on loopback that refuses it.
"""

import base64
import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import httpx
import pytest
from PIL import ImageGrab

from tests.pictures import encoded
from tests.servers import eventually, free_port

_QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.proxy.type": 1,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}
# Marionette's name for each command, and WebDriver's path.
_PATHS = {
    "Navigate": "url",
    "Refresh": "refresh",
    "ExecuteScript": "execute/sync",
    "ElementClick": "element/{id}/click",
    "ElementSendKeys": "element/{id}/value",
    "SetWindowRect": "window/rect",
}


class DriverError(Exception):
    pass


def _program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


@contextmanager
def _running(command, home, env=None, **popen):
    """Run a program with a home of its own and no desktop's services, and end it with all that it has started."""
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "DBUS_SESSION_BUS_ADDRESS": "disabled:", **(env or {})}
    env |= {"LANG": "C.UTF-8", "NO_AT_BRIDGE": "1"}
    with (home / "log").open("a") as log:
        options = {"stdout": log, "stderr": log, "start_new_session": True, **popen}
        with subprocess.Popen(command, env=env, **options) as process:
            try:
                yield process
            finally:
                os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def _refusing_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def _connect(port):
    with suppress(ConnectionRefusedError):
        return socket.create_connection(("127.0.0.1", port), timeout=60)


@contextmanager
def firefox(home, dark=False):
    """Give a function that sends one command, and gives its value."""
    program, port = _program("firefox-esr"), free_port()
    with ExitStack() as stack:
        proxy = stack.enter_context(_refusing_port())
        prefs = _QUIET_FIREFOX | {"marionette.port": port, "ui.systemUsesDarkTheme": int(dark)}
        prefs |= {"ui.allPointerCapabilities": 6, "ui.primaryPointerCapabilities": 6}  # A mouse.
        prefs |= {"toolkit.legacyUserProfileCustomizations.stylesheets": True}
        for kind in ("http", "ssl"):
            prefs |= {f"network.proxy.{kind}": "127.0.0.1", f"network.proxy.{kind}_port": proxy}
        (home / "user.js").write_text("".join(f"user_pref({json.dumps(each)[1:-1]});\n" for each in prefs.items()))
        (home / "chrome").mkdir()  # Without its toolbars, the window can be as narrow as a phone.
        (home / "chrome" / "userChrome.css").write_text(
            ":root { min-width: 0 !important } #navigator-toolbox { display: none !important }"
        )
        command = [program, "--headless", "--marionette", "--no-remote", "--profile", home]
        stack.enter_context(_running(command, home, {"MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}))
        stream = stack.enter_context(stack.enter_context(eventually(lambda: _connect(port), 60)).makefile("rwb"))

        def receive():
            length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
            return json.loads(stream.read(int(length)))

        def send(name, **body):
            message = json.dumps([0, 0, f"WebDriver:{name}", body])
            stream.write(f"{len(message)}:{message}".encode())
            stream.flush()
            _, _, error, result = receive()
            if error:
                raise DriverError(error["error"], error["message"])
            return result and result.get("value")

        receive()  # Its greeting.
        send("NewSession")
        yield send


@contextmanager
def webkit(home, dark=False):
    """Give a function like that of `firefox`."""
    program, xvfb, port = _program("WebKitWebDriver"), _program("Xvfb"), free_port()
    with ExitStack() as stack:
        proxy = f"127.0.0.1:{stack.enter_context(_refusing_port())}"
        screen = [xvfb, "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1440x1000x24"]
        display = stack.enter_context(_running(screen, home, stdout=subprocess.PIPE)).stdout.readline()
        env = {"DISPLAY": f":{int(display)}", "GTK_THEME": "Adwaita:dark" if dark else "Adwaita"}
        env |= {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}  # Without a graphics card, it is far quicker so.
        (style := home / ".config" / "gtk-3.0").mkdir(parents=True)  # So that the window can be as narrow as a phone.
        (style / "gtk.css").write_text("* { min-width: 0; margin: 0; padding: 0; border: 0 }")
        stack.enter_context(_running([program, f"--port={port}", "--host=127.0.0.1"], home, env))
        eventually(lambda: _connect(port)).close()
        http = stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False))
        through = {"proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy, "noProxy": ["127.0.0.1"]}
        answer = http.post("/session", json={"capabilities": {"alwaysMatch": {"proxy": through}}})
        assert answer.is_success, answer.text
        session = f"/session/{answer.json()['value']['sessionId']}"

        def send(name, **body):
            if name == "TakeScreenshot":  # The driver's own sometimes never answers.
                whole = ImageGrab.grab(xdisplay=env["DISPLAY"])
                return base64.b64encode(encoded(whole.crop(whole.getbbox()), "PNG"))
            answer = http.post(f"{session}/{_PATHS[name].format(**body)}", json=body)
            value = answer.json()["value"]
            if not answer.is_success:
                raise DriverError(value["error"], value["message"])
            return value

        yield send
