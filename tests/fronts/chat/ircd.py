"""A real IRC network on loopback: InspIRCd, and Atheme for accounts."""

import shutil
import socket
import subprocess
from contextlib import suppress

from tests.servers import eventually, free_port

INSPIRCD = shutil.which("inspircd") or shutil.which("inspircd", path="/usr/sbin")
ATHEME = shutil.which("atheme-services")

_SERVER = """
<server name="irc.test" description="Test" network="Test" id="1AB">
<admin name="Test" nick="test" email="test@example.org">
<bind address="127.0.0.1" port="{port}" type="clients">
<connect allow="*" timeout="60" pingfreq="120" limit="500" localmax="500" globalmax="500" resolvehostnames="no"
  useident="no" recvq="8192" softsendq="100000" hardsendq="1000000" {flood}>
<options casemapping="{mapping}" defaultmodes="not">
<dns server="127.0.0.1" timeout="1">
<path datadir="{folder}" logdir="{folder}" runtimedir="{folder}">
<pid file="{folder}/inspircd.pid">
"""
_FAST = 'threshold="100000" commandrate="100000000" fakelag="no"'
SLOW = 'threshold="20" commandrate="40000" fakelag="yes"'
"""It reads a client's lines slowly, and drops one that has more than 8 KiB waiting."""

_MODERN = """
<module name="ssl_gnutls">
<sslprofile name="test" provider="gnutls" certfile="{folder}/cert.pem" keyfile="{folder}/key.pem" dhfile=""
  requestclientcert="no" hash="sha256">
<bind address="127.0.0.1" port="{tls_port}" type="clients" sslprofile="test">
<bind address="127.0.0.1" port="{link_port}" type="servers">
<link name="services.test" ipaddr="127.0.0.1" port="{link_port}" allowmask="127.0.0.0/8"
  sendpass="link" recvpass="link">
<uline server="services.test">
<sasl target="services.test" requiressl="no">
<chanhistory maxlines="50" prefixmsg="no">
""" + "".join(
    f'<module name="{name}">\n'
    for name in (
        *("spanningtree", "services_account", "cap", "sasl", "chghost", "chanhistory"),
        *("ircv3", "ircv3_accounttag", "ircv3_batch", "ircv3_echomessage", "ircv3_servertime"),
    )
)

_SERVICES = """
serverinfo {{ name = "services.test"; desc = "Test"; numeric = "00A"; recontime = 1; netname = "Test";
  hidehostsuffix = "test"; adminname = "Test"; adminemail = "test@example.org"; registeremail = "test@example.org";
  loglevel = {{ error; info; }}; maxlogins = 50; maxusers = 500; mdlimit = 30; emaillimit = 100; emailtime = 300;
  auth = none; casemapping = rfc1459; }};
uplink "irc.test" {{ host = "127.0.0.1"; port = {link_port}; send_password = "link"; receive_password = "link"; }};
nickserv {{ nick = "NickServ"; user = "NickServ"; host = "services.test"; real = "Accounts"; maxnicks = 5; }};
saslserv {{ nick = "SaslServ"; user = "SaslServ"; host = "services.test"; real = "SASL"; }};
general {{ flood_msgs = 0; commit_interval = 60; }};
"""
_SERVICE_MODULES = (
    *("protocol/inspircd", "backend/opensex", "crypto/pbkdf2v2", "saslserv/main", "saslserv/plain"),
    *("nickserv/main", "nickserv/register", "nickserv/identify", "nickserv/logout"),
)


class Network:
    """With `services` it has TLS, IRCv3 and accounts. Without, it is as plain as IRC gets."""

    def __init__(self, folder, services=False, mapping="rfc1459", flood=_FAST):
        self.port, self.tls_port, self.certificate = free_port(), free_port(), folder / "cert.pem"
        self._folder, self._processes = folder, []
        values = vars(self) | {"folder": folder, "mapping": mapping, "flood": flood, "link_port": free_port()}
        if services:
            request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -keyout key.pem"
            names = "-out cert.pem -subj /CN=irc.test -addext subjectAltName=IP:127.0.0.1"
            subprocess.run(["openssl", *request.split(), *names.split()], cwd=folder, check=True, capture_output=True)
        (folder / "inspircd.conf").write_text((_SERVER + _MODERN * services).format(**values))
        self._start(INSPIRCD, "--nofork", "--runasroot", "--config", folder / "inspircd.conf")
        try:
            eventually(self._listens)
            if services:
                modules = "".join(f'loadmodule "modules/{name}";\n' for name in _SERVICE_MODULES)
                (folder / "atheme.conf").write_text(modules + _SERVICES.format(**values))
                files = ("-c", folder / "atheme.conf", "-l", folder / "atheme.log", "-p", folder / "atheme.pid")
                self._start(ATHEME, "-n", "-D", folder, *files)
                eventually(lambda: "finished synching" in self.logs)
        except AssertionError:
            self.stop()
            raise AssertionError(self.logs) from None

    def _start(self, *command):
        with (self._folder / "output").open("a") as output:
            self._processes.append(subprocess.Popen(command, stdout=output, stderr=output, cwd=self._folder))

    def _listens(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True

    @property
    def logs(self):
        return (self._folder / "output").read_text()

    def stop(self):
        for process in self._processes:
            process.kill()
            process.wait()
