"""Every route of the site, by subject."""

from brierbook.web.pages import (
    account,
    admin,
    arena,
    asking,
    boards,
    claims,
    cohorts,
    desk,
    entrance,
    feeds,
    foresight,
    home,
    method,
    organising,
    panel,
    people,
    proofs,
    question,
    question_list,
    reference,
    resolver,
    review,
    storylines,
    taking_part,
    tournaments,
    uploads,
)

_SUBJECTS = (
    *(home, entrance, account, admin, question_list, asking, question, taking_part, review),
    *(boards, people, cohorts, organising, tournaments, method, proofs, uploads, feeds),
    *(arena, reference, desk, claims, resolver, foresight, panel, storylines),
)
ROUTES = [route for subject in _SUBJECTS for route in subject.routes]
