"""Brierbook: who predicts well, and how sure can we be?

The public API is the names here, and the attributes of what they return. The submodules may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from brierbook.errors import BrierbookError

if TYPE_CHECKING:
    from brierbook.api.claims.files import score_claims
    from brierbook.api.files import cdf, compare, score, weigh
    from brierbook.api.foresight_files import score_foresight
    from brierbook.api.ledger import Ledger
    from brierbook.api.proving import verify
    from brierbook.client import Client
    from brierbook.formats.exports.interface import ExportFiles, FileKind, Reader
    from brierbook.model.figures import Estimate, Scorecard
    from brierbook.model.records import Event, Question, Verification
    from brierbook.reports.results import Comparison, Scores

__all__ = [
    "BrierbookError",
    "Client",
    "Comparison",
    "Estimate",
    "Event",
    "ExportFiles",
    "FileKind",
    "Ledger",
    "Question",
    "Reader",
    "Scorecard",
    "Scores",
    "Verification",
    "cdf",
    "compare",
    "score",
    "score_claims",
    "score_foresight",
    "verify",
    "weigh",
]

# Loaded on first use, so that `brierbook --help` does not wait for numpy and polars.
_HOMES = {
    "cdf": "api.files",
    "compare": "api.files",
    "score": "api.files",
    "weigh": "api.files",
    "score_claims": "api.claims.files",
    "score_foresight": "api.foresight_files",
    "Client": "client",
    "Ledger": "api.ledger",
    "verify": "api.proving",
    "Event": "model.records",
    "Question": "model.records",
    "Verification": "model.records",
    "ExportFiles": "formats.exports.interface",
    "FileKind": "formats.exports.interface",
    "Reader": "formats.exports.interface",
    "Estimate": "model.figures",
    "Scorecard": "model.figures",
    "Comparison": "reports.results",
    "Scores": "reports.results",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
