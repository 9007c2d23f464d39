"""The table that sets people's scores side by side. Everyone in it is invented."""

import brierbook
from brierbook.reports.claims import grids
from brierbook.rules.claims.loading import built_in


def test_scores_stand_beside_the_base_rates_and_the_share_that_could_not_be_checked():
    said = {"date": "2023-01-10", "phrase": "will", "deadline": "2023-12-31", "happened": "no"}
    rows = [
        said | {"person": name, "event": f"e{n}", "base_rate": rate if n else None}
        for name, rate in [("Pat", 0.2), ("Quinn", None)]
        for n in range(12)
    ]
    reasons = ["VAGUE"] * 3 + ["CONTROL", "NOT_FORECAST"]
    rows += [{"person": "Pat", "date": "2023-01-10", "reason": reason} for reason in reasons]
    grid = grids.scores(brierbook.score_claims(rows).people, built_in())
    shown = {row["name"]: (row["base rate"], row["uncheckable"]) for row in grid.records()}
    assert shown == {"Pat": ("0.040 (11)", "25%"), "Quinn": (grids.ABSENT, grids.ABSENT)}
    assert {"base rate", "uncheckable"} <= {each.heading for each in grid.columns if each.spare}
