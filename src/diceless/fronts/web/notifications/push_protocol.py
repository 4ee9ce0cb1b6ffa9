"""One message to one browser's push service: sent by RFC 8030, encrypted by RFC 8291 and signed by RFC 8292."""

import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import lru_cache
from hashlib import sha256
from http.client import HTTPException
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid
from py_vapid.utils import b64urldecode, b64urlencode

from diceless.fronts.network import fetched
from diceless.fronts.web.notifications.push_services import PushServices
from diceless.kit.caching import cached_property
from diceless.kit.errors import Refused
from diceless.service.accounts.access import Access
from diceless.service.accounts.push import Subscription, Subscriptions
from diceless.service.service import Service

KEEP_SECONDS = 3 * 86400
"""How long a push service keeps a message for a device that is off."""
_TOKEN_PERIOD = 6 * 3600  # A token may last a day at most, and Apple asks that it is not renewed for each message.
_TIMEOUT_SECONDS = 10
_LONGEST_WAIT = 86400
_PUBLIC_NAME = re.compile(r"([a-z0-9-]+\.)+(?!(local|localhost|lan|internal|arpa|test|invalid)$)[a-z][a-z0-9-]+")
_NO_CONTACT = "mailto:nobody@example.org"


class Answer(NamedTuple):
    outcome: Literal["sent", "gone", "failed"]
    cause: str = ""
    wait: float = 0
    """The seconds for which the service has asked to be left alone."""


def contact_for(url: str | None) -> str:
    """Give the claim `sub`. Apple refuses a token without one, or with a name that is not on the internet."""
    name = urlsplit(url or "").hostname or ""
    return f"https://{name}" if _PUBLIC_NAME.fullmatch(name) else _NO_CONTACT


def encrypt(
    plain: bytes, to: Subscription, key: ec.EllipticCurvePrivateKey | None = None, salt: bytes | None = None
) -> bytes:
    """Each message gets a new key and salt. They are given only to check this against the RFC's example."""
    receiver, auth = b64urldecode(to.public_key.encode()), b64urldecode(to.auth.encode())
    key = key or ec.generate_private_key(ec.SECP256R1())
    return bytes(http_ece.encrypt(plain, salt=salt, private_key=key, dh=receiver, auth_secret=auth))


def headers_for(to: Subscription, topic: str, urgent: bool) -> dict[str, str]:
    """A waiting message is replaced by the next with its `Topic`. Apple's service is known to refuse valid ones."""
    headers = {"Content-Encoding": "aes128gcm", "Content-Type": "application/octet-stream", "TTL": str(KEEP_SECONDS)}
    if not (urlsplit(to.endpoint).hostname or "").endswith(".push.apple.com"):
        headers["Topic"] = sha256(f"{to.auth} {topic}".encode()).hexdigest()[:32]  # The service learns no table's name.
    return headers | {"Urgency": "high" if urgent else "normal"}


def _wait_asked(retry_after: str) -> float:
    with suppress(ValueError, OverflowError):
        if retry_after.isdecimal():
            return min(int(retry_after), _LONGEST_WAIT)
        return min(parsedate_to_datetime(retry_after).timestamp() - time.time(), _LONGEST_WAIT)
    return 0


def _new_key() -> str:
    (key := Vapid()).generate_keys()
    return str(key.private_pem().decode())


class PushClient:
    """It waits for the database and the network, so use it in threads."""

    def __init__(self, service: Service, services: PushServices) -> None:
        self._service, self._services = service, services
        self._token = lru_cache(maxsize=100)(self._sign)

    @cached_property
    def _key(self) -> Vapid:
        return Vapid.from_pem(Subscriptions(self._service).server_key(_new_key).encode())

    @property
    def public_key(self) -> str:
        """Give the key that a browser subscribes with."""
        return str(b64urlencode(self._key.public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)))

    def check(self, new: Subscription) -> None:
        """Refuse a subscription that nothing could be sent to."""
        if not self._services.allow(new.endpoint):
            raise Refused(
                "This browser's push service is not one that this server calls: Apple's, Google's, Microsoft's or "
                "Mozilla's. Use another browser, or get notices by mail or feed."
            )
        with suppress(ValueError):
            if re.fullmatch(r"B[\w-]{86}=? [\w-]{22}(==)?", f"{new.public_key} {new.auth}", re.ASCII):
                encrypt(b"?", new)
                return
        raise Refused("The browser gave keys that are not valid. Turn notices off and on again.")

    def _sign(self, origin: str, period: int) -> str:
        """A token serves for one period of time, and expires a period later."""
        contact = contact_for(Access(self._service).server_url())
        claims = {"aud": origin, "sub": contact, "exp": (period + 2) * _TOKEN_PERIOD}
        return str(self._key.sign(claims)["Authorization"])

    def send(self, to: Subscription, plain: bytes, topic: str, urgent: bool = True) -> Answer:
        if not self._services.allow(to.endpoint):
            return Answer("gone", "an address that is not allowed")
        url = urlsplit(to.endpoint)
        host = url.netloc.removesuffix(":443")
        token = self._token(f"{url.scheme}://{host}", int(time.time() // _TOKEN_PERIOD))
        headers = headers_for(to, topic, urgent) | {"Authorization": token}
        try:
            with fetched(to.endpoint, _TIMEOUT_SECONDS, encrypt(plain, to), headers) as response:
                status, retry_after = response.status, response.getheader("Retry-After", "")
        except (OSError, HTTPException) as error:
            return Answer("failed", type(error).__name__)
        if 200 <= status < 300:
            return Answer("sent")
        return Answer("gone" if status in (404, 410) else "failed", f"HTTP {status}", _wait_asked(retry_after))
