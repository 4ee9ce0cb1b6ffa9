"""Where a notice leads."""

from urllib.parse import quote

from diceless.service.accounts.notices import Notice


def link_to(notice: Notice, url: str) -> str:
    table = f"{url}/t/{quote(notice.table, safe='')}"
    return table if notice.reason == "awaited" else f"{table}?at={notice.key}"
