"""Every endpoint of the HTTP API, by subject."""

from brierbook.web.endpoints import (
    admin,
    agents,
    asking,
    boards,
    claims,
    cohorts,
    comments,
    desk,
    events,
    feedback,
    files,
    forecasts,
    foresight,
    metaculus,
    organising,
    outcomes,
    panel,
    proofs,
    questions,
    records,
    resolver,
    storylines,
    tokens,
    tournaments,
)

# Routes are tried in this order, so the busiest come first.
_SUBJECTS = (
    *(forecasts, questions, records, agents, asking, comments, outcomes, boards, cohorts),
    *(tournaments, organising, tokens, admin, proofs, events, files, claims, desk, metaculus),
    *(resolver, foresight, feedback, panel, storylines),
)
ENDPOINTS = [endpoint for subject in _SUBJECTS for endpoint in subject.api]
