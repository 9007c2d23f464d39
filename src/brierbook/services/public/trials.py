"""The studies of ClinicalTrials.gov."""

import re
from collections.abc import Iterator
from itertools import product

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from brierbook.services.public.outside import MOST_PAGES, Outside

_FIELDS = "NCTId,StudyFirstSubmitDate,Condition,InterventionName,InterventionOtherName"


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Identification(_Part):
    nct_id: str


class _Status(_Part):
    study_first_submit_date: str | None = None


class _Conditions(_Part):
    conditions: list[str] = []


class _Intervention(_Part):
    name: str = ""
    other_names: list[str] = []


class _Arms(_Part):
    interventions: list[_Intervention] = []


class _Protocol(_Part):
    identification_module: _Identification
    status_module: _Status = _Status()
    conditions_module: _Conditions = _Conditions()
    arms_interventions_module: _Arms = _Arms()


class _Study(_Part):
    protocol_section: _Protocol


class _Page(_Part):
    studies: list[_Study]
    next_page_token: str | None = None


def records(outside: Outside, drug: str) -> Iterator[tuple[str, str, str, str | None]]:
    """Yield an id, an intervention, a condition and a date for each pairing that a search finds.

    The search expands synonyms, so the names must still be matched. The date is that of first
    submission: a trial that was submitted before a prediction and posted after is no foresight.
    """
    trials, phrase = outside["trials"], " ".join(re.split(r'["\\]', drug))
    query = {"query.intr": f'"{phrase}"', "pageSize": 1000, "fields": _FIELDS}
    for _ in range(MOST_PAGES):
        page = trials.read(trials.get("/api/v2/studies", query), _Page)
        for study in (each.protocol_section for each in page.studies):
            given = study.arms_interventions_module.interventions
            names = dict.fromkeys(name for i in given for name in (i.name, *i.other_names) if name)
            day = study.status_module.study_first_submit_date
            for name, condition in product(names, study.conditions_module.conditions):
                yield study.identification_module.nct_id, name, condition, day
        if not page.next_page_token:  # A page can be empty, and yet not the last.
            return
        query["pageToken"] = page.next_page_token
    raise trials.endless()
