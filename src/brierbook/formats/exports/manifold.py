"""Manifold's markets and bets. What is scored is the price that a bet left, not a belief."""

import polars as pl

from brierbook.formats.exports.frames import is_yes, key, number
from brierbook.formats.exports.interface import ExportFiles, FileKind, Reader

# A market that is never to close is given a year far beyond any calendar's.
_NEVER = 1e14
_ONLY_BINARY = "the market is not a yes/no one"


def _read(export: ExportFiles) -> None:
    markets, bets = export.rows("markets"), export.rows("bets")
    other = pl.col("outcomeType").str.to_uppercase() != "BINARY"
    export.questions(
        markets,
        {
            "question": key("manifold", "id"),
            "title": "question",
            "author": "creatorId",
            "opens_at": "createdTime",
            "closes_at": pl.when((number("closeTime") < _NEVER).fill_null(True)).then("closeTime"),
            # MKT pays out a share, so there is no yes or no to score against.
            "outcome": pl.col("resolution").str.replace("(?i)^MKT$", "annulled"),
            "known_at": "resolutionTime",
            "criteria": "textDescription",
            "url": "url",
        },
        ignore={_ONLY_BINARY: other},
    )
    unread = markets.filter(other).select("id").collect().to_series()
    # Bets come newest first, and of two at one moment the later row counts.
    times = bets.select(number("createdTime")).collect().to_series().drop_nulls()
    export.forecasts(
        bets.reverse() if len(times) and times[0] >= times[-1] else bets,
        {
            "question": key("manifold", "contractId"),
            "forecaster": "userId",
            "probability": "probAfter",
            "made_at": "createdTime",
            "is_price": pl.lit("yes"),
        },
        ignore={
            _ONLY_BINARY: pl.col("contractId").is_in(unread.implode())
            | pl.col("answerId").is_not_null(),
            "it is a redemption, not a bet": is_yes("isRedemption"),
            "the order was not filled": number("amount") == 0,
        },
    )
    export.note(
        "These are prices, not beliefs: each figure is the market's probability just after a "
        "trader's bet, which may be far from what the trader thought.",
        "prices",
    )


READER = Reader(
    name="manifold",
    title="Manifold markets and bets",
    files={
        "markets": FileKind(
            title="the list of markets (/v0/markets)",
            marks=("outcomeType", "mechanism", "isResolved", "creatorUsername"),
            needs=("id", "question", "outcomeType", "createdTime"),
            optional=(
                "probability",
                "closeTime",
                "resolution",
                "resolutionTime",
                "creatorId",
                "textDescription",
                "url",
            ),
        ),
        "bets": FileKind(
            title="the list of bets (/v0/bets)",
            marks=("contractId", "probBefore", "probAfter"),
            needs=("contractId", "userId", "createdTime", "amount", "probAfter"),
            optional=("isRedemption", "answerId"),
        ),
    },
    read=_read,
)
