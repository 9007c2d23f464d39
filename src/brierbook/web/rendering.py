"""Fill the site's templates."""

from collections.abc import Callable
from functools import cache, partial
from hashlib import sha256
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from brierbook.arena import proposals
from brierbook.arena.claims.tables import any_kept
from brierbook.arena.foresight import predictions
from brierbook.arena.panel import briefings
from brierbook.model.agents import AGENT_SCOPES, USUAL_SCOPES
from brierbook.model.wording import count
from brierbook.reports import entry_sheets, foresight_sheets, numerals, resolver_sheets, standings
from brierbook.reports.escaping import printable
from brierbook.reports.panel import sheets as panel_sheets
from brierbook.reports.templating import environment
from brierbook.web import phrases
from brierbook.web.access import Access
from brierbook.web.forms import Form, in_plain_words
from brierbook.web.replies import Page

if TYPE_CHECKING:
    from brierbook.web.visits import Visit

ASSETS = {"site.css": "text/css", "icon.svg": "image/svg+xml"}
ASSETS |= dict.fromkeys(["site.js", "docs.js"], "text/javascript")


def page(visit: "Visit", shown: Page, flash: str) -> str:
    def form_at(action: str) -> Form:
        if action != visit.form.action or not visit.form.error:
            return Form(action)
        visit.form.is_drawn = True
        return visit.form

    @cache
    def waiting() -> int:
        return len(proposals.pending(visit.gate)) if visit.may(Access.REVIEWER) else 0

    zone = visit.settings.zone
    writers: dict[str, Callable[..., Any]] = {
        "form_at": form_at,
        "waiting": waiting,
        "has_claims": cache(lambda: any_kept(visit.view)),
        "has_foresight": cache(lambda: predictions.any_kept(visit.view)),
        "has_panel": cache(lambda: briefings.any_kept(visit.view)),
        "when": partial(phrases.when, zone=visit.zone),
        "closing": partial(phrases.closing, zone=visit.zone),
        # The dates that a question is about are in the ledger's zone, as they were typed.
        "belief": partial(phrases.belief, zone=zone),
        "what": partial(entry_sheets.what, zone=zone),
        "outcome_of": partial(phrases.outcome, zone=zone),
        "bounds": partial(phrases.bounds, zone=zone),
        "value_in_words": partial(entry_sheets.value_in_words, zone=zone),
    }
    # As keywords, a page's own name cannot quietly replace one that every page relies on.
    return text(shown.template, visit=visit, page=shown, flash=flash, **writers, **shown.context)


def bare(message: str) -> str:
    return text("bare.html", message=message)


def text(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


def standalone(drawing: Markup) -> str:
    """Give a chart the colours of both themes, so that it can stand in any page as an image."""
    opening, _, rest = str(drawing).partition(">")
    style = f"{text('colours.css')} svg {{ background: var(--page); }}"
    return f"{opening}><style>{style}</style>{rest}"


@cache
def asset(name: str) -> bytes:
    if name.endswith(".css"):
        return text(name).encode()
    return (files("brierbook.web") / "static" / name).read_bytes()


def markdown(source: str | None) -> Markup:
    """Render without raw HTML or images, and with links only to what is safe to follow."""
    return Markup(_markdown().render(_lines(source or "")))


def _lines(source: str) -> str:
    return "\n".join(map(printable, source.expandtabs(4).split("\n")))


@cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"breaks": True, "maxNesting": 20})
    parser.disable(["image", "heading", "lheading", "table"])
    parser.validateLink = lambda url: url.lower().startswith(("https://", "http://", "mailto:"))  # type: ignore[method-assign]

    def link(renderer: Any, tokens: Any, at: int, options: Any, env: Any) -> Any:
        tokens[at].attrSet("rel", "nofollow ugc noreferrer")
        return renderer.renderToken(tokens, at, options, env)

    parser.add_render_rule("link_open", link)
    return parser


@cache
def _templates() -> jinja2.Environment:
    templates = environment("brierbook.web")
    templates.filters |= {"markdown": markdown, "lines": lambda typed: escape(_lines(typed))}
    templates.globals |= {
        "Access": Access,
        "AGENT_SCOPES": AGENT_SCOPES,
        "USUAL_SCOPES": USUAL_SCOPES,
        "count": count,
        "numerals": numerals,
        "foresight_sheets": foresight_sheets,
        "panel_sheets": panel_sheets,
        "resolver_sheets": resolver_sheets,
        "points": standings.writer("baseline"),
        "percent": numerals.percent,
        "phrases": phrases,
        "remarks": entry_sheets.remarks,
        "in_plain_words": in_plain_words,
        "static": cache(lambda name: f"/static/{name}?v={sha256(asset(name)).hexdigest()[:8]}"),
    }
    return templates
