"""The commands that record questions, forecasts and outcomes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, TypeAlias

from typer import Argument, Context, Option

from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.errors import UsageError
from brierbook.model.records import Event, QuestionType
from brierbook.model.wording import quote

if TYPE_CHECKING:
    from brierbook.api.ledger import Ledger

_SHAPE, _HOOKS = "Other than yes or no", "For the resolver"
_WHEN = "The last day, or a time: 2031-03-14, “Friday 5pm”, “in 3 weeks”."

Closes: TypeAlias = Annotated[str | None, Option(metavar="WHEN", help=_WHEN)]
NewSlug: TypeAlias = Annotated[
    str | None, Option("--slug", metavar="SLUG", help="A short name. By default, its first words.")
]
Criteria: TypeAlias = Annotated[str | None, Option(metavar="TEXT", help="What counts as what.")]
Source: TypeAlias = Annotated[str | None, Option(metavar="TEXT", help="What will settle it.")]
Domain: TypeAlias = Annotated[str | None, Option(metavar="NAME", help="Its subject, for --by.")]
Reasoning: TypeAlias = Annotated[str | None, Option(metavar="TEXT", help="Why you think so.")]
Outcome: TypeAlias = Annotated[str, Argument(help="yes, no, an option, a number or a date.")]
KnownAt: TypeAlias = Annotated[
    str | None, Option(metavar="WHEN", help="When it became known. Later forecasts do not count.")
]


@dataclass(frozen=True)
class Hooks:
    criterion: Annotated[
        str | None,
        Option(
            metavar="TEXT",
            help="Such as “fred UNRATE >= 4.5 on 2031-03”, or “search harbour bridge opens”.",
            rich_help_panel=_HOOKS,
        ),
    ] = None
    market: Annotated[
        str | None,
        Option(metavar="URL", help="One on Manifold or Polymarket.", rich_help_panel=_HOOKS),
    ] = None
    crisis: Annotated[
        bool, Option("--crisis", help="Never approve it automatically.", rich_help_panel=_HOOKS)
    ] = False


def ask(
    context: Context,
    title: Annotated[str, Argument(help="The question.")],
    closes: Annotated[str, Option(metavar="WHEN", help=_WHEN)],
    hooks: Hooks,
    slug: NewSlug = None,
    criteria: Criteria = None,
    source: Source = None,
    domain: Domain = None,
    cluster: Annotated[
        str | None, Option(metavar="NAME", help="Questions that share it count as one observation.")
    ] = None,
    weight: Annotated[float, Option(help="How much it counts.")] = 1,
    blind: Annotated[bool, Option("--blind", help="Hide forecasts until the close.")] = False,
    hidden_until: Annotated[
        str | None, Option(metavar="WHEN", help="Hide forecasts only until then.")
    ] = None,
    opens: Annotated[str | None, Option(metavar="WHEN", help="Open later, not at once.")] = None,
    private: flags.Private = False,
    tournament: flags.Tournament = None,
    option: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="One option of a choice.", rich_help_panel=_SHAPE),
    ] = None,
    kind: Annotated[
        QuestionType | None,
        Option("--type", metavar="TYPE", help="numeric, discrete or date.", rich_help_panel=_SHAPE),
    ] = None,
    low: Annotated[
        str | None,
        Option("--min", metavar="VALUE", help="The range's start.", rich_help_panel=_SHAPE),
    ] = None,
    high: Annotated[
        str | None,
        Option("--max", metavar="VALUE", help="The range's end.", rich_help_panel=_SHAPE),
    ] = None,
    open_lower: Annotated[
        bool, Option("--open-lower", help="It may fall below the range.", rich_help_panel=_SHAPE)
    ] = False,
    open_upper: Annotated[
        bool, Option("--open-upper", help="It may fall above the range.", rich_help_panel=_SHAPE)
    ] = False,
    zero_point: Annotated[
        float | None, Option(help="Makes the scale logarithmic.", rich_help_panel=_SHAPE)
    ] = None,
    buckets: Annotated[
        int | None, Option(help="How many steps the range has.", rich_help_panel=_SHAPE)
    ] = None,
    timezone: flags.Timezone = None,
    output: flags.Format = "table",
) -> None:
    """Ask a question."""
    from brierbook.reports import entry_sheets

    ledger = opening.ledger(context, timezone, create=True)
    question = ledger.ask(
        title,
        closes=closes,
        slug=slug,
        criteria=criteria,
        source=source,
        domain=domain,
        cluster=cluster,
        weight=weight,
        blind=blind,
        hidden_until=hidden_until,
        opens=opens,
        tournament=tournament,
        private=private,
        options=option or (),
        type=kind,
        range_min=low,
        range_max=high,
        zero_point=zero_point,
        open_lower=open_lower,
        open_upper=open_upper,
        buckets=buckets,
        **vars(hooks),
    )
    printing.result(entry_sheets.asked(question, ledger.timezone), output)


def predict(
    context: Context,
    words: Annotated[
        list[str], Argument(metavar="SENTENCE", help="Such as “Will we ship by Friday? 70%”.")
    ],
    closes: Closes = None,
    slug: NewSlug = None,
    domain: Domain = None,
    reasoning: Reasoning = None,
    private: flags.Private = False,
    dry_run: flags.DryRun = False,
    timezone: flags.Timezone = None,
    output: flags.Format = "table",
) -> None:
    """Ask and forecast in one line."""
    from brierbook.reports import entry_sheets

    ledger = opening.ledger(context, timezone, create=True)
    question = ledger.predict(
        " ".join(words),
        closes=closes,
        slug=slug,
        domain=domain,
        reasoning=reasoning,
        private=private,
        dry_run=dry_run,
    )
    printing.result(entry_sheets.asked(question, ledger.timezone, dry_run=dry_run), output)


def forecast(
    context: Context,
    slug: flags.Slug,
    words: Annotated[
        list[str],
        Argument(
            metavar="FORECAST",
            help="70%; or tea=60% juice=40%; or “80% between 10 and 40”; or 10%=8 50%=20 90%=45.",
        ),
    ],
    forecaster: flags.As = None,
    reasoning: Reasoning = None,
    assisted: Annotated[bool, Option("--assisted", help="You had help with the research.")] = False,
    opt_out: Annotated[
        bool, Option("--opt-out", help="With a first forecast: keep it out of your Peer average.")
    ] = False,
    timezone: flags.Timezone = None,
    output: flags.Format = "table",
) -> None:
    """Make a forecast, or revise yours."""
    ledger = opening.ledger(context, timezone)
    event = ledger.forecast(
        slug,
        _said(words),
        forecaster=forecaster,
        reasoning=reasoning,
        assisted=assisted,
        opt_out=opt_out,
    )
    _tell(ledger, event, output)


def withdraw(
    context: Context, slug: flags.Slug, forecaster: flags.As = None, output: flags.Format = "table"
) -> None:
    """Stop a forecast from standing. It still counts for the time that it stood."""
    ledger = opening.ledger(context)
    _tell(ledger, ledger.withdraw(slug, forecaster=forecaster), output)


def revise(
    context: Context,
    slug: flags.Slug,
    reason: Annotated[str, Option(metavar="TEXT", help="Why, for the record.")],
    title: Annotated[str | None, Option(metavar="TEXT", help="The question.")] = None,
    closes: Closes = None,
    criteria: Criteria = None,
    source: Source = None,
    domain: Domain = None,
    timezone: flags.Timezone = None,
    output: flags.Format = "table",
) -> None:
    """Change a question's wording or close. The earlier ones stay in its history."""
    ledger = opening.ledger(context, timezone)
    event = ledger.revise(
        slug,
        reason=reason,
        title=title,
        closes=closes,
        criteria=criteria,
        source=source,
        domain=domain,
    )
    _tell(ledger, event, output)


def resolve(
    context: Context,
    slug: flags.Slug,
    outcome: Outcome,
    known_at: KnownAt = None,
    evidence: Annotated[str | None, Option(metavar="TEXT", help="How you know.")] = None,
    timezone: flags.Timezone = None,
    output: flags.Format = "table",
) -> None:
    """Record what happened."""
    ledger = opening.ledger(context, timezone)
    _tell(ledger, ledger.resolve(slug, outcome, known_at=known_at, evidence=evidence), output)


def correct(
    context: Context,
    slug: flags.Slug,
    outcome: Outcome,
    known_at: KnownAt = None,
    reason: flags.Reason = None,
    timezone: flags.Timezone = None,
    output: flags.Format = "table",
) -> None:
    """Put another outcome in the place of a wrong one. Both stay in the history."""
    ledger = opening.ledger(context, timezone)
    _tell(ledger, ledger.correct(slug, outcome, known_at=known_at, reason=reason), output)


def reopen(
    context: Context, slug: flags.Slug, reason: flags.Reason = None, output: flags.Format = "table"
) -> None:
    """Lift an outcome or an annulment."""
    ledger = opening.ledger(context)
    _tell(ledger, ledger.reopen(slug, reason=reason), output)


def annul(
    context: Context, slug: flags.Slug, reason: flags.Reason = None, output: flags.Format = "table"
) -> None:
    """Take a question out of every score."""
    ledger = opening.ledger(context)
    _tell(ledger, ledger.annul(slug, reason=reason), output)


def _said(words: list[str]) -> str | list[str] | dict[str, str]:
    """Read NAME=VALUE pairs, a list of numbers, or else one phrase."""
    if all("=" in word for word in words):
        pairs = [word.rpartition("=")[::2] for word in words]
        if len(said := dict(pairs)) < len(pairs):
            raise UsageError(f"{quote(' '.join(words))} names something twice.")
        return said
    numbers = [word.rstrip(",") for word in words]
    if len(words) > 1 and all(
        n[:1] in "0123456789." and not any(map(str.isalpha, n)) for n in numbers
    ):
        return numbers
    return " ".join(words)


def _tell(ledger: "Ledger", event: Event, output: flags.FormatName) -> None:
    from brierbook.reports import entry_sheets

    printing.result(entry_sheets.recorded(event, ledger.timezone), output)
