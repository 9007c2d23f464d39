"""How a ledger's questions came to be resolved."""

from collections import Counter, defaultdict
from dataclasses import asdict, fields

from sqlalchemy import func, select

from brierbook.arena import forecasters, rulebooks
from brierbook.arena.cuts import Cut
from brierbook.arena.resolver import policies
from brierbook.arena.resolver.tables import resolver_attempts, resolver_terms
from brierbook.arena.states import State, states
from brierbook.arena.tables import outcomes, proposals, rejections
from brierbook.gate.gate import Gate
from brierbook.ledger.view import View
from brierbook.model.attempts import ResolutionMetrics, StandingPolicy, Ways
from brierbook.model.instants import moment
from brierbook.scoring.intervals import share_with_interval


def metrics(gate: Gate) -> ResolutionMetrics:
    view, table, cut = gate.view, resolver_attempts.c, Cut.of(gate.view)
    run = view.connection.execute
    shown = {s.position: s for s in states(view, cut) if s.position not in gate.private}
    made = select(table.approval, table.automatic, table.question, proposals.c.settled_by)
    made = made.join(proposals, proposals.c.position == table.proposal)
    ours = [row for row in run(made) if row.question in shown]
    imported = select(outcomes.c.position).where(outcomes.c.batch.is_not(None))
    way_of: dict[int | None, str] = dict.fromkeys(run(imported).scalars(), "imported")
    way_of |= {r.approval: "automatic" if r.automatic else "reviewed" for r in ours if r.approval}
    decided = [(_kind(s), way_of.get(s.decided_by, "manual")) for s in shown.values() if s.decided]

    def ways(*kinds: str) -> Ways:
        counts = Counter(way for kind, way in decided if kind in kinds)
        return Ways(**{field.name: counts[field.name] for field in fields(Ways)})

    tried: dict[str, dict[str, int]] = defaultdict(dict)
    by_result = select(table.service, table.result, func.count()).where(gate.shows(table.question))
    for service, result, number in sorted(run(by_result.group_by(table.service, table.result))):
        tried[service][result] = number
    with_criterion = select(resolver_terms.c.question).filter_by(kind="criterion")
    turned_down, total = set(run(select(rejections.c.position)).scalars()), ways(*_KINDS)
    return ResolutionMetrics(
        **asdict(total),
        resolved=len(decided),
        automatic_rate=share_with_interval(
            total.automatic, len(decided) - total.imported, rulebooks.in_force(view, cut).intervals
        ),
        overdue=sum(state.status(view.now) == "overdue" for state in shown.values()),
        with_criterion=len(shown.keys() & set(run(with_criterion).scalars())),
        by_outcome={kind: ways(kind) for kind in _KINDS},
        attempts=dict(tried),
        waiting=sum(row.settled_by is None for row in ours),
        rejected=sum(row.settled_by in turned_down for row in ours),
        overturned=sum(r.approval not in (None, shown[r.question].decided_by) for r in ours),
        policy=standing_policy(view),
    )


def standing_policy(view: View) -> StandingPolicy | None:
    if not (entry := policies.in_force(view)):
        return None
    approver = forecasters.person(view, entry.recorded_by or 0).name
    return StandingPolicy(entry.position, approver, moment(entry.recorded_at))


_KINDS = ("yes", "no", "other", "annulled")


def _kind(question: State) -> str:
    if question.annulled:
        return "annulled"
    return "other" if question.type != "binary" else "yes" if question.outcome else "no"
