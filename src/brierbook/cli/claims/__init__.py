"""`brierbook claims`: from what a public figure said to a score."""

from brierbook.cli.claims import coding, intake, resolving, scoring, working
from brierbook.cli.groups import Panels, group

_PANELS: Panels = {
    "Take in": [intake.add, intake.import_, intake.find, intake.cover, intake.person, intake.reply],
    "Code": [
        coding.code,
        working.queue,
        working.show,
        working.event,
        working.admit,
        working.decline,
        working.assist,
        working.price,
        working.scan,
    ],
    "Resolve": [
        resolving.due,
        resolving.resolve,
        resolving.challenge,
        resolving.recheck,
        resolving.confirm,
    ],
    "Score": [scoring.score, working.list_, scoring.rules, intake.adopt],
}
claims = group("Score what public figures said would happen.", _PANELS)
