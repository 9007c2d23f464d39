import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from brierbook.rules.loading import default_rulebook
from brierbook.scoring.periods import Period
from brierbook.scoring.timed.h_indexes import comment_indexes, h_index


@given(st.lists(st.integers(-3, 12), max_size=15))
def test_the_whole_part_is_hirschs_index(votes):
    whole = max(h for h in range(16) if sum(vote >= h for vote in votes) >= h)
    assert int(h_index(np.array(votes, float))) == whole


def test_comments_count_by_when_the_votes_were_cast():
    period, day = Period(2025, 2025), 86_400
    votes = [
        (0, 1, period.start - 1),
        (0, 1, period.start),
        (1, 1, period.end + 100 * day),
        (1, 1, period.end + 101 * day),
        (2, 1, period.end + 2),
        (3, 1, period.start),
        (3, -1, period.start),
    ]
    comment, vote, voted_at = map(np.array, zip(*votes, strict=True))
    indexes = comment_indexes(
        author=np.array([0, 0, 1, 2]),
        written_at=np.array([period.start - 999 * day, period.start, period.end + 1, period.start]),
        comment=comment,
        vote=vote,
        voted_at=voted_at,
        period=period,
        rulebook=default_rulebook(),
    )
    assert indexes == {0: (1.33, 2)}
