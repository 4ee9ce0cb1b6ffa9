"""Which certificates an outgoing connection trusts."""

import ssl
from functools import cache

import certifi


@cache
def trusting_tls() -> ssl.SSLContext:
    """Trust the system's certificates, and Mozilla's: python.org's build for macOS has none of its own.

    The first call reads files.
    """
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context
