"""A bot written for Metaculus, with fixed answers. It runs in its package's own environment."""

import asyncio
import json
import os

from forecasting_tools import (
    ApiFilter,
    ForecastBot,
    MetaculusClient,
    NumericDistribution,
    Percentile,
    PredictedOption,
    PredictedOptionList,
    ReasonedPrediction,
)


class Bot(ForecastBot):
    async def run_research(self, question):
        return f"Synthetic research on {question.question_text}"

    async def _run_forecast_on_binary(self, question, research):
        return ReasonedPrediction(prediction_value=0.7, reasoning="Fixed.")

    async def _run_forecast_on_multiple_choice(self, question, research):
        chances = zip(question.options, [0.5, 0.3, 0.2], strict=True)
        options = [PredictedOption(option_name=name, probability=p) for name, p in chances]
        return ReasonedPrediction(
            prediction_value=PredictedOptionList(predicted_options=options), reasoning="Fixed."
        )

    async def _run_forecast_on_numeric(self, question, research):
        return spread(question, question.lower_bound, question.upper_bound)

    async def _run_forecast_on_date(self, question, research):
        return spread(question, question.lower_bound.timestamp(), question.upper_bound.timestamp())


def spread(question, low, high):
    """Put the median at three tenths of the range."""
    shares = {0.1: 0.1, 0.25: 0.2, 0.5: 0.3, 0.75: 0.45, 0.9: 0.6}
    points = [Percentile(percentile=p, value=low + (high - low) * at) for p, at in shares.items()]
    return ReasonedPrediction(
        prediction_value=NumericDistribution.from_question(points, question), reasoning="Fixed."
    )


async def main():
    client = MetaculusClient(
        token=os.environ["BOT_TOKEN"], sleep_seconds_between_requests=0, sleep_jitter_seconds=0
    )
    bot = Bot(
        publish_reports_to_metaculus=True,
        skip_previously_forecasted_questions=True,
        enable_summarize_research=False,
        llms=dict.fromkeys(["default", "summarizer", "researcher", "parser"], "unused"),
        metaculus_client=client,
    )
    runs = [await bot.forecast_on_tournament("bot-cup") for _ in range(2)]
    binary = await client.get_questions_matching_filter(ApiFilter(allowed_types=["binary"]))
    found = {
        "id": client.get_current_user_id(),
        "types": [sorted(report.question.question_type for report in run) for run in runs],
        "crowd": {q.question_text: q.community_prediction_at_access_time for q in binary},
        "one": client.get_question_by_post_id(binary[0].id_of_post).resolution_criteria,
    }
    print(json.dumps(found))


if __name__ == "__main__":
    asyncio.run(main())
