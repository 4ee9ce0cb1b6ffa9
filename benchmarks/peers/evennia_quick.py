"""Evennia's connections with TCP_NODELAY. Without it, each command waits some 40 ms for an acknowledgement."""

from evennia.server.amp_client import AMPServerClientProtocol
from evennia.server.portal.amp_server import AMPServerProtocol
from evennia.server.portal.telnet import TelnetProtocol


class NoDelay:
    def makeConnection(self, transport):
        transport.setTcpNoDelay(True)
        super().makeConnection(transport)


class Telnet(NoDelay, TelnetProtocol):
    pass


class AmpServer(NoDelay, AMPServerProtocol):
    pass


class AmpClient(NoDelay, AMPServerClientProtocol):
    pass
