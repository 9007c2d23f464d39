"""Write the fixture of the present format: a synthetic ledger, its export and a receipt."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from brierbook import Ledger
from brierbook.ledger.formats import FORMAT
from tests import stand_ins
from tests.claims_ledgers import fill_claims
from tests.ledgers import Clock, fill, look_outside, share
from tests.panels import sit_at_length

if __name__ == "__main__":
    folder, clock = Path(__file__).parent / f"format-{FORMAT}", Clock()
    folder.mkdir()
    with (
        TemporaryDirectory() as scratch,
        stand_ins.authority(Path(scratch)) as authority,
        Ledger.create(folder / "ledger.db", timezone="UTC", clock=clock) as ledger,
    ):
        fill_claims(share(fill(ledger, clock), clock), clock, days=20)
        look_outside(ledger, clock)
        sit_at_length(ledger, clock)
        ledger.stamp(authority=authority.url)
        ledger.export(folder / "export")
        (folder / "receipt.json").write_text(json.dumps(ledger.receipt("ship"), indent=1))
        ledger.freeze("first", Path(scratch) / "first")
        ledger.rebuild()
