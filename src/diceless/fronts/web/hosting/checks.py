"""What the host's page reports: whether the table is reachable, mail works and backups are fresh."""

import asyncio
import ssl
from dataclasses import dataclass
from http.client import HTTPException
from typing import Literal

from diceless.fronts.network import fetched
from diceless.fronts.web.server.site import Site
from diceless.kit.text.names import counted

_TIMEOUT_SECONDS = 5


@dataclass(frozen=True)
class Check:
    name: str
    verdict: Literal["good", "bad", "unused"]
    text: str


async def run_checks(site: Site) -> tuple[Check, ...]:
    return await asyncio.gather(_reachable(site), _mail(site), asyncio.to_thread(backups, site))


async def _reachable(site: Site) -> Check:
    """Ask the server's own public address for `/health`. Nothing that a visitor sends goes into that address."""
    name, url = "Reachable", site.addresses.public
    if site.addresses.local_only and url.startswith("http:"):  # With HTTPS there is a proxy to check.
        return Check(name, "unused", "Only from this computer.")
    try:
        status, body = await asyncio.wait_for(asyncio.to_thread(_health_at, url), _TIMEOUT_SECONDS)
        if (status, body) == (200, b"ready"):
            return Check(name, "good", f"{url} answered just now, when this computer asked it.")
        why = f"gave an answer other than “ready”, with status {status}."
    except ssl.SSLError:
        why = "has no certificate that this computer trusts. A new one can take a minute."
    except (OSError, HTTPException, UnicodeError):
        why = "does not answer this computer. A new address can take some minutes; try it on a phone too."
    return Check(name, "bad", f"{url} {why}")


def _health_at(url: str) -> tuple[int, bytes]:
    with fetched(f"{url}/health", _TIMEOUT_SECONDS) as answer:
        return answer.status, answer.read(100)


async def _mail(site: Site) -> Check:
    if not site.mailer:
        return Check("Mail", "unused", "Players can get notices by mail once you set DICELESS_SMTP.")
    if fault := await site.mailer.fault(_TIMEOUT_SECONDS):
        return Check("Mail", "bad", fault)
    return Check("Mail", "good", "The mail server let Diceless in just now.")


def backups(site: Site) -> Check:
    name, kept = "Backups", site.backups
    if not kept:
        how = "start Diceless with --backups FOLDER" if site.service.db.is_sqlite else "run pg_dump on its database"
        return Check(name, "unused", f"For a copy each day, {how}.")
    days = [day for day in kept.copies() if day <= kept.today]
    if not days:
        text = kept.failure or "The first is made within a minute of the first table."
        return Check(name, "bad" if kept.failure else "unused", text)
    age = (kept.today - max(days)).days
    when = {0: "today", 1: "yesterday"}.get(age) or f"{counted(age, 'day')} ago"
    held = f"{kept.folder} holds {counted(len(days), 'backup')}."
    text = f"{kept.failure} The newest was made and checked {when}. {held}".strip()
    return Check(name, "bad" if kept.failure or age > 1 else "good", text)
