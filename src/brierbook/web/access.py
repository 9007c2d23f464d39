"""Who may use a route. Every route names one of these."""

from enum import Enum

from brierbook.arena.roles import ROLES, allows
from brierbook.model.records import Person


class Access(Enum):
    ANYONE = "anyone"
    READER = "a member or, on a public site, anyone"
    SUBSCRIBER = "a reader, or whoever has a member's feed key"
    MEMBER = "a member"
    AUTHOR = "author"
    REVIEWER = "reviewer"
    CODER = "coder"
    RESOLVER = "resolver"
    ADMIN = "admin"

    def admits(self, person: Person | None, *, public: bool) -> bool:
        if self is Access.ANYONE or (public and self in (Access.READER, Access.SUBSCRIBER)):
            return True
        if person is None:
            return False
        return not self.is_role or allows(person.roles, self.value)

    @property
    def is_role(self) -> bool:
        return self.value in ROLES
