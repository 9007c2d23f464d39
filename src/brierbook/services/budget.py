"""A limit on the calls and tokens of a run, which its threads and its models can share."""

from threading import Condition

from brierbook.errors import OverBudgetError
from brierbook.model.wording import count


class Budget:
    """A call reserves the most that it could use, and then settles for what it did use."""

    def __init__(self, *, calls: int | None = None, tokens: int | None = None) -> None:
        self.most_calls, self.most_tokens = calls, tokens
        self.calls = self.tokens = 0
        """What has been spent."""
        self._reserved = 0
        self._settled = Condition()

    def reserve(self, tokens: int) -> None:
        with self._settled:
            # Calls under way seldom use all that they reserved, so room may yet appear.
            self._settled.wait_for(lambda: self._fits(tokens) or not self._reserved)
            if self.most_calls is not None and self.calls >= self.most_calls:
                raise OverBudgetError(
                    f"The budget of {count(self.most_calls, 'call')} to the model is spent. "
                    "Raise it with --max-calls."
                )
            if not self._fits(tokens):
                raise OverBudgetError(
                    f"The next call to the model could take {count(tokens, 'token')}, and "
                    f"{self.tokens:,} of {self.most_tokens:,} are spent. "
                    "Raise the budget with --max-tokens."
                )
            self.calls += 1
            self._reserved += tokens

    def settle(self, *, reserved: int, used: int) -> None:
        with self._settled:
            self._reserved -= reserved
            self.tokens += used
            self._settled.notify_all()

    def _fits(self, tokens: int) -> bool:
        return self.most_tokens is None or self.tokens + self._reserved + tokens <= self.most_tokens
