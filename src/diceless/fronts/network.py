"""Outgoing connections, and telling this computer from others."""

import ssl
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cache
from http.client import HTTPConnection, HTTPResponse, HTTPSConnection
from ipaddress import ip_address
from urllib.parse import urlsplit

import certifi


@cache
def trusting_tls() -> ssl.SSLContext:
    """Trust the system's certificates, and Mozilla's: python.org's build for macOS has none of its own.

    The first call reads files.
    """
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


@contextmanager
def fetched(
    url: str, seconds: float, body: bytes | None = None, headers: Mapping[str, str] = {}
) -> Iterator[HTTPResponse]:
    """Make one GET, or with a body one POST. `http.client` follows no redirect, and uses no proxy."""
    scheme, host, *_ = urlsplit(url)
    if scheme == "https":
        connection: HTTPConnection = HTTPSConnection(host, timeout=seconds, context=trusting_tls())
    else:
        connection = HTTPConnection(host, timeout=seconds)
    with closing(connection):
        connection.request("POST" if body else "GET", url.partition(host)[2], body, headers)
        with connection.getresponse() as response:
            yield response


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False
