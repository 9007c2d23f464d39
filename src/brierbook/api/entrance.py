"""Getting in to a site: links, passwords and sessions."""

from collections.abc import Collection
from dataclasses import dataclass

from brierbook.api.member import Member
from brierbook.arena import forecasters, founding, roles, tournaments
from brierbook.arena.access import accounts, attempts, passwords, preferences, tickets
from brierbook.arena.access.tickets import Ticket
from brierbook.arena.catalogue import gate_for
from brierbook.arena.forecasters import OWNER
from brierbook.errors import ConflictError, ForbiddenError, NotFoundError, UsageError, about
from brierbook.gate import gate
from brierbook.ledger.groups import Share
from brierbook.ledger.store import Store
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.agents import EnrolledAgent, Makeup
from brierbook.model.records import Person

_GONE = "This link has been used, or has expired. Ask for a new one."
_MOST_NAMESAKES = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Credentials:
    """What a new account signs in with: a hashed password, or a subject at the provider."""

    password: str | None = None
    subject: str | None = None
    email: str | None = None


class Entrance:
    """Each method that lets somebody in returns the secret of their new session."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def open(self) -> None:
        """Give the owner, who is the first admin, an account."""
        with self._store.writing() as writer:
            founding.announce(writer)
            if accounts.look_up(writer, forecaster=OWNER) is None:
                accounts.open_for(writer, OWNER)

    def first_link(self) -> str | None:
        """Return a link's secret for the owner, once it is `open`, until they can sign in."""
        with self._store.writing() as writer:
            account = accounts.look_up(writer, forecaster=OWNER)
            return (
                None if account and account.can_sign_in else accounts.password_link(writer, OWNER)
            )

    def add_user(self, name: str, granted: Collection[str]) -> tuple[Person, str]:
        """Open an account, also for a forecaster whom the ledger has, and give its link."""
        with founding.recording(self._store) as writer:
            [known] = forecasters.look_up(writer, [name])
            who = (
                accounts.open_for(writer, known, granted)
                if known
                else accounts.enrol(writer, name, granted)
            )
            return forecasters.person(writer, who), accounts.password_link(writer, who)

    def reset_link(self, name: str) -> tuple[Person, str]:
        with founding.recording(self._store) as writer:
            who = forecasters.find(writer, name)
            return forecasters.person(writer, who), accounts.reset(writer, who)

    def reset_by_mail(self, name: str, address: str) -> tuple[str, str] | None:
        """Return where to send a link, and its secret, if there is such an account."""
        with self._store.writing() as writer:
            attempts.count(writer, {f"mail {name.casefold()}": 3, f"mail from {address}": 20})
            account = _account_named(writer, name)
            if account is None or not account.email or account.suspended:
                return None
            return account.email, tickets.issue(writer, "password", account.forecaster)

    def sign_in(self, name: str, password: str, address: str) -> str:
        with self._store.reading() as view:
            account = _account_named(view, name)
        with about("password"):
            who = self._check(account, account.forecaster if account else name, password, address)
        with self._store.writing() as writer:
            if accounts.look_up(writer, forecaster=who) != account:
                raise ConflictError("The account has just changed. Try again.")
            return _session(writer, who)

    def sign_out(self, session: str) -> None:
        with self._store.writing() as writer:
            tickets.spend(writer, session)

    def change_password(self, who: int, present: str, new: str, address: str) -> str:
        with self._store.reading() as view:
            account = accounts.look_up(view, forecaster=who)
        if account and account.password:
            with about("present"):
                self._check(account, who, present, address)
        hashed = passwords.hashed(new)
        with self._store.writing() as writer:
            accounts.set_password(writer, who, hashed)
            return _session(writer, who)

    def set_password(self, secret: str, password: str, name: str | None) -> str:
        hashed = passwords.hashed(password)
        with self._store.writing() as writer:
            who = writer.recorder = link(writer, secret, "password").forecaster
            if name is not None:
                forecasters.rename(writer, who, accounts.checked(name))
                if forecasters.person(writer, who).name.lower() == forecasters.ME:
                    with about("name"):
                        raise UsageError("Choose the name that others will know you by.")
            accounts.set_password(writer, who, hashed)
            return _session(writer, who)

    def join(
        self, secret: str | None, name: str, credentials: Credentials, team: str | None
    ) -> tuple[str, int | None]:
        """Make an account by a link or, where the site is open to that, without one.

        Besides the session, return the tournament that the link was for.
        """
        with self._store.writing() as writer:
            ticket = link(writer, secret, "invitation", "join") if secret else None
            if not makes_accounts(writer, ticket, by_provider=bool(credentials.subject)):
                raise ForbiddenError("Joining this site takes a link from an admin.")
            if ticket and roles.has(writer, ticket.forecaster, "admin"):
                writer.recorder = ticket.forecaster
            if credentials.subject:
                name = _free(writer, name)
            who = accounts.enrol(writer, name, ticket.roles.split() if ticket else ())
            fields = {"password": credentials.password, "subject": credentials.subject}
            accounts.change(writer, who, email=credentials.email, **fields)
            if secret and ticket:
                _use(writer, secret, ticket, who, team)
            return _session(writer, who), ticket.tournament if ticket else None

    def accept(self, secret: str, who: int, team: str | None) -> int | None:
        """Let somebody who has an account into a tournament, and return which."""
        with self._store.writing() as writer:
            _use(writer, secret, ticket := link(writer, secret, "join"), who, team)
            return ticket.tournament

    def enrol_agent(self, code: str, name: str, makeup: Makeup) -> EnrolledAgent:
        """Register an agent to whoever made its invitation."""
        with self._store.writing() as writer:
            if not (ticket := tickets.look_up(writer, code.strip(), "enrolment")):
                with about("code"):
                    raise ForbiddenError(
                        "This code has been used, or has expired. Ask for another."
                    )
            tickets.spend(writer, code.strip())
            operator = Member(Share(self._store, writer), ticket.forecaster)
            return operator.add_agent(name, makeup, scopes=ticket.roles.split())

    def through_provider(self, subject: str, signed_in: int | None) -> str | None:
        """Sign in whoever has this identity, or give it to whoever is signed in."""
        with self._store.writing() as writer:
            account = accounts.look_up(writer, subject=subject)
            if signed_in is None:
                return _session(writer, account.forecaster) if account else None
            if account and account.forecaster != signed_in:
                raise ConflictError("That identity belongs to another account.")
            accounts.change(writer, signed_in, subject=subject)
            return _session(writer, signed_in)

    def _check(
        self, account: accounts.Account | None, key: int | str, password: str, address: str
    ) -> int:
        # The limit on a name alone is high, so that a stranger cannot lock its owner out easily.
        limits = {f"{key} from {address}": 5, f"from {address}": 50, f"as {key}": 100}
        with self._store.writing() as writer:
            attempts.count(writer, limits)
        if not (passwords.matches(account.password if account else None, password) and account):
            raise UsageError("The name or the password is wrong.")
        with self._store.writing() as writer:
            attempts.forgive(writer, limits)
        return account.forecaster


def link(view: View, secret: str, *purposes: tickets.Purpose) -> Ticket:
    if not (ticket := tickets.look_up(view, secret, *purposes)):
        raise NotFoundError(_GONE)
    is_sites = ticket.purpose in ("invitation", "join") and not ticket.tournament
    if is_sites and not roles.has(view, ticket.forecaster, "admin"):
        raise NotFoundError(_GONE)
    return ticket


def makes_accounts(view: View, ticket: Ticket | None, *, by_provider: bool = False) -> bool:
    """Only an admin's link opens a site that is not open anyway."""
    joining = preferences.read(view).joining
    is_open = joining == "anyone" or (joining == "provider" and by_provider)
    return is_open or bool(ticket and roles.has(view, ticket.forecaster, "admin"))


def tournament_of(view: View, ticket: Ticket) -> tournaments.Tournament | None:
    """Whoever holds its link may know what they are joining."""
    everything = gate_for(view, gate.SEES_ALL)
    return tournaments.find(everything, ticket.tournament) if ticket.tournament else None


def _use(writer: Writer, secret: str, ticket: Ticket, who: int, team: str | None) -> None:
    if ticket.purpose == "invitation":
        tickets.spend(writer, secret)
    if tournament := tournament_of(writer, ticket):
        writer.recorder = who
        tournaments.join(writer, tournament, team, invited=True)


def _session(writer: Writer, who: int) -> str:
    account = accounts.look_up(writer, forecaster=who)
    if account is None or account.suspended:
        raise ForbiddenError("This account is suspended. Ask an admin.")
    return tickets.issue(writer, "session", who)


def _account_named(view: View, name: str) -> accounts.Account | None:
    [who] = forecasters.look_up(view, [name])
    return accounts.look_up(view, forecaster=who) if who else None


def _free(view: View, name: str) -> str:
    """Number a name from the provider that somebody has already."""
    name = "".join(filter(str.isprintable, name)).lstrip("([@ ")[:50].strip() or "Member"
    names = [name, *(f"{name} {number}" for number in range(2, _MOST_NAMESAKES))]
    taken = forecasters.look_up(view, names)
    return next((free for free, id_ in zip(names, taken, strict=True) if not id_), name)
