"""What the tests of exports and notices share."""

import asyncio
import json
from email import message_from_bytes, policy
from hashlib import sha256
from io import BytesIO
from zipfile import ZipFile

import msgspec
from aiosmtpd.controller import Controller

from diceless.export import campaign
from diceless.export.campaign import LISTS, checksum
from diceless.export.formats import STORY_FORMATS
from diceless.export.story import Story
from diceless.fronts.web.notifications.atom import feed_of
from diceless.fronts.web.notifications.mailer import Mailer
from diceless.fronts.web.notifications.smtp import Smtp
from diceless.fronts.web.server.addresses import Addresses
from diceless.service.accounts.access import Access
from diceless.service.accounts.mail import Mail
from tests.servers import free_port
from tests.support import Sitting

URL = "https://games.example.org"


def exported(sitting):
    campaign.write(sitting.service, sitting.name, out := BytesIO())
    return out.getvalue()


def imported(content, db=":memory:"):
    sitting = Sitting(None, db=db)
    sitting.name = campaign.read(sitting.service, BytesIO(content))
    return sitting


def resealed(document):
    """Give an edited export with the checksum that fits it, so that only the deeper checks can refuse it."""
    try:
        lists = {
            key: msgspec.convert(document[key], list[item], str_keys=True)
            for key, item in LISTS.items()
            if key in document
        }
        digests = {key: sha256(b"".join(map(msgspec.json.encode, its))).hexdigest() for key, its in lists.items()}
        document["sha256"] = checksum(digests)
    except (msgspec.ValidationError, UnicodeError):
        pass
    return json.dumps(document).encode()


def story(sitting, seat, format):
    STORY_FORMATS[format].write(Story(sitting.view(seat)), out := BytesIO())
    return out.getvalue()


def story_text(sitting, seat, format):
    content = story(sitting, seat, format)
    if format != "epub":
        return content.decode()
    with ZipFile(BytesIO(content)) as book:
        return "\n".join(book.read(name).decode() for name in book.namelist() if name[-4:] not in (".png", ".jpg"))


def atom(sitting, seat):
    Access(sitting.service).admit(seat, sitting.name, sitting.seat(seat))
    return feed_of(sitting.service, seat, URL).decode()


class PostOffice:
    """A real SMTP server on loopback. Set `refusal` to have it turn mail away, at the step `refuses_at`."""

    def __init__(self, **options):
        self.received, self.refusal, self.refuses_at, self.refused = [], None, "DATA", 0
        self.smtp = Smtp("127.0.0.1", free_port(), "table@example.org")
        self.controller = Controller(self, self.smtp.host, self.smtp.port, server_hostname="localhost", **options)

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return self._answer("MAIL") or "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self._answer("RCPT") or "250 OK"

    def _answer(self, step):
        if self.refusal and step == self.refuses_at:
            self.refused += 1
            return self.refusal
        return None

    async def handle_DATA(self, server, session, envelope):
        if refusal := self._answer("DATA"):
            return refusal
        message = message_from_bytes(envelope.content.replace(b"\r\n", b"\n"), policy=policy.default)
        message.raw, message.recipients = envelope.content, envelope.rcpt_tos
        self.received.append(message)
        return "250 OK"

    def __enter__(self):
        self.controller.start()
        return self

    def __exit__(self, *_):
        self.controller.stop()

    def deliver(self, sitting, looking=()):
        """Send what is due, and give what arrived."""
        before = len(self.received)
        asyncio.run(Mailer(sitting.service, self.smtp, Addresses(URL), lambda _: looking).deliver())
        return self.received[before:]

    def subscribe(self, sitting, seat):
        """Seat an account of the seat's name, and confirm its address."""
        Access(sitting.service).admit(seat, sitting.name, sitting.seat(seat))
        Mail(sitting.service).ask(seat, f"{seat}@example.org")
        [message] = [each for each in self.deliver(sitting) if "Confirm" in each["Subject"]]
        Mail(sitting.service).confirm(secret_in(message, "confirm"))


def secret_in(message, purpose):
    return message.get_content().split(f"/mail/{purpose}/")[1].split()[0]
