"""Writing mail and sending it, beside the server's other work."""

import asyncio
import logging
import re
from collections.abc import Callable, Collection
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from itertools import groupby
from operator import attrgetter

import aiosmtplib

from diceless.fronts.network import trusting_tls
from diceless.fronts.web.notifications.links import link_to
from diceless.fronts.web.notifications.sender import Sender
from diceless.fronts.web.notifications.smtp import Smtp
from diceless.fronts.web.server.addresses import Addresses
from diceless.kit.text.direction import isolated
from diceless.kit.text.names import clipped, counted, listed
from diceless.kit.text.sanitising import printable
from diceless.service.accounts.mail import CONFIRM_SECONDS, DAY, ClaimedMail, Mail
from diceless.service.accounts.notices import Notice
from diceless.service.service import Service

logger = logging.getLogger(__name__)

TICK_SECONDS = 5.0
_SEND_SECONDS = 60  # Well within the time for which a mail is claimed for sending.
_POLICY = SMTP.clone(cte_type="7bit")
_NO_SUCH_MAILBOX = re.compile(r"5\.(1\.([1236]|10)|2\.1)\b")  # The statuses of RFC 3463 and RFC 7505.
REFUSED_REST_SECONDS = 6 * 3600
"""How long nothing is sent once the server has refused our sign-in or sender, unless the host's check succeeds."""


class _Link(str):
    """A header that must not be folded or encoded, or mail programs could not follow it."""

    name = "List-Unsubscribe"

    def fold(self, **_: object) -> str:
        return f"{self.name}: {self}\r\n"


def _kind(error: Exception) -> str:
    """Name an error without its text, which may hold somebody's address."""
    return f"{type(error).__name__} {getattr(error, 'code', '')}".strip()


class Mailer(Sender):
    def __init__(
        self,
        service: Service,
        smtp: Smtp,
        addresses: Addresses,
        looking: Callable[[int], Collection[int]] = lambda _: (),
    ) -> None:
        super().__init__("mail", TICK_SECONDS)
        self._service, self._mail, self._smtp, self._addresses = service, Mail(service, looking), smtp, addresses
        self.failure = ""
        """Why the last mail was not sent, if it was not."""
        self._resting_until = 0.0
        self._tls = trusting_tls() if smtp.tls or smtp.start_tls else None

    async def deliver(self) -> None:
        for box in await asyncio.to_thread(self._mail.due):
            if self._stopping.is_set() or self._service.clock() < self._resting_until:
                return
            if letter := await asyncio.to_thread(self._mail.claim, box):
                await asyncio.to_thread(await self._send(letter), letter)

    def _client(self) -> aiosmtplib.SMTP:
        smtp = self._smtp
        return aiosmtplib.SMTP(
            hostname=smtp.host, port=smtp.port, use_tls=smtp.tls, start_tls=smtp.start_tls,
            username=smtp.user, password=smtp.password, tls_context=self._tls,
        )  # fmt: skip

    async def fault(self, seconds: float) -> str:
        """Sign in to the mail server, send nothing, and say what is wrong, if anything."""
        try:
            async with asyncio.timeout(seconds), self._client() as client:
                await client.noop()
        except aiosmtplib.SMTPAuthenticationError:
            return f"{self._smtp.host} refuses the user or the password."
        except (aiosmtplib.SMTPException, OSError) as error:
            return f"Diceless cannot connect to {self._smtp.host} at port {self._smtp.port} ({_kind(error)})."
        self._resting_until = 0.0
        return self.failure and f"The mail server answers, but the last mail was not sent ({self.failure})."

    async def _send(self, letter: ClaimedMail) -> Callable[[ClaimedMail], None]:
        """Try once, and give the method that records the outcome."""
        try:
            async with asyncio.timeout(_SEND_SECONDS), self._client() as client:
                await client.sendmail(self._smtp.sender, [letter.box.address], self._message(letter).as_bytes())
        except (aiosmtplib.SMTPException, OSError) as failure:
            error = failure.recipients[0] if isinstance(failure, aiosmtplib.SMTPRecipientsRefused) else failure
            self.failure = _kind(error)
            if isinstance(error, aiosmtplib.SMTPResponseException) and error.code >= 500:  # It is refused for good.
                if isinstance(error, aiosmtplib.SMTPRecipientRefused | aiosmtplib.SMTPDataError):
                    logger.warning("mail refused", extra={"error": self.failure})
                    return self._mail.address_refused if _NO_SUCH_MAILBOX.match(error.message) else self._mail.refused
                self._resting_until = self._service.clock() + REFUSED_REST_SECONDS
            logger.warning("mail not sent; it will be retried", extra={"error": self.failure})
            return self._mail.failed
        self.failure = ""
        return self._mail.sent

    def _message(self, letter: ClaimedMail) -> EmailMessage:
        smtp, url = self._smtp, self._addresses.public
        stop = f"{url}/mail/stop/{letter.box.stop}"
        subject, text = _confirmation(letter, url) if letter.confirmation else _digest(letter.notices, url, stop)
        message = EmailMessage(_POLICY)
        message["From"] = Address(smtp.sender_name, addr_spec=smtp.sender)
        message["To"] = letter.box.address
        message["Subject"] = clipped(printable(subject), 150).replace("=?", "= ?")  # "=?" starts encoded text.
        message["Date"] = formatdate(self._service.clock(), usegmt=True)
        message["Message-ID"] = make_msgid(domain=smtp.sender.partition("@")[2])
        message["Auto-Submitted"] = "auto-generated"
        message[_Link.name] = _Link(f"<{stop}>")
        if stop.startswith("https:"):  # RFC 8058 allows one click only over HTTPS.
            message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        message.set_content(printable(text))
        return message


def _confirmation(letter: ClaimedMail, url: str) -> tuple[str, str]:
    """Write the mail that confirms an address. Anyone may have typed that, so the mail holds no text of theirs."""
    return "Confirm your address for Diceless", (
        f"Someone, probably you, asked to be told at this address when a game at {url} needs them.\n\n"
        f"To say yes, open this link within {counted(CONFIRM_SECONDS // DAY, 'day')}:\n"
        f"{url}/mail/confirm/{letter.confirmation}\n\n"
        "If it was not you, do nothing, and no notices will come.\n"
    )


def _digest(notices: list[Notice], url: str, stop: str) -> tuple[str, str]:
    """Write the mail of notices. Its subject holds nobody's words, since it shows on a locked screen."""
    awaited = dict.fromkeys(each.table for each in notices if each.reason == "awaited" or each.reminds)
    tables = dict.fromkeys(each.table for each in notices)
    subject = f"You are awaited at {listed(awaited)}" if awaited else f"Word for you at {listed(tables)}"
    parts = []
    for table, its in groupby(notices, attrgetter("table")):
        parts.append(f"{table}\n{'=' * len(table)}")
        for each in its:
            parts.append(f"{isolated(each.title)}:\n> {clipped(each.text, 2000)}\n{link_to(each, url)}")
    return subject, "\n\n".join([*parts, f"-- \nReplies to this mail reach no table. To stop these mails:\n{stop}\n"])
