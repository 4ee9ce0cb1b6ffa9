"""Who may try a game without the right to create tables: whoever plays at one, within an allowance."""

from collections.abc import Callable
from contextlib import suppress
from threading import Lock

from diceless.kit import limits
from diceless.kit.errors import DicelessError, Refused
from diceless.service.accounts.access import Access, visitor_digest
from diceless.service.service import Service
from diceless.store.people import trials

_counting = Lock()


class Trials:
    """A trial is a sample or a practice table. The housekeeper deletes one that is no longer played."""

    def __init__(self, service: Service) -> None:
        self._service, self._access = service, Access(service)

    def of(self, account: str) -> list[str]:
        return [table for table, starter in trials.every(self._service.db).items() if starter == account]

    def may_start(self, account: str) -> bool:
        """A seat at a sample or a trial does not count, or each could bring about more."""
        tables = self._access.tables_of(account) - trials.every(self._service.db).keys()
        for table in tables:
            with suppress(DicelessError):
                views = (self._service.view(table, each.seat) for each in self._access.seats_of(account, table))
                if any(view.me.role != "spectator" and not view.sample for view in views):
                    return True
        return False

    def start(self, account: str, create: Callable[[], str], address: str = "") -> str:
        """Create a table as one of an account's trials, if the allowance has room, and give its name."""
        visitor = visitor_digest(address or account)
        with _counting:
            starters = list(trials.every(self._service.db).values())
            if starters.count(account) >= limits.TRIALS:
                raise Refused(
                    f"You have {limits.TRIALS} samples and practice tables, which is the most. "
                    "Press “Clear away” under one on the home page, and then try again."
                )
            if trials.count_of(self._service.db, visitor) >= limits.TRIALS_OF_A_VISITOR:
                raise Refused(
                    f"Players on your network have {limits.TRIALS_OF_A_VISITOR} samples and practice tables, which is "
                    "the most. Clear one of yours away, or ask the host to delete some."
                )
            if len(starters) >= limits.TRIALS_IN_ALL:
                raise Refused(
                    f"Players have {limits.TRIALS_IN_ALL} samples and practice tables on this server, which is the "
                    "most. Clear one of yours away, or ask the host to delete some."
                )
            table = create()
            trials.add(self._service.db, self._service.listing(table).id, account, visitor)
        return table

    def clear_away(self, account: str, table: str) -> None:
        if table not in self.of(account):
            raise Refused("Only a sample or a practice table that you started can be cleared away.")
        self._service.delete(table)
