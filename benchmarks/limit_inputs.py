"""Build an input of a given size for each stated limit, and return the command that reads it.

Large ones are written in pieces, since a child's peak memory starts from its parent's.
"""

import gzip
import json
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

MIB = 1 << 20
_HEADER, _ROW = "probability,outcome", "0.7,yes"
_TABLE = f"{_HEADER}\n{_ROW}\n".encode()
_RECORDS = b'[{"probability": 0.7, "outcome": "yes"}]'
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PARTS = {
    "_rels/.rels": f'<Relationships><Relationship Id="a" Type="{_OFFICE}/officeDocument" '
    'Target="xl/workbook.xml"/></Relationships>',
    "xl/workbook.xml": f'<workbook xmlns:r="{_OFFICE}"><sheets>'
    '<sheet name="A" sheetId="1" r:id="a"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": f'<Relationships><Relationship Id="a" Type="{_OFFICE}/worksheet" '
    'Target="worksheets/sheet1.xml"/></Relationships>',
}
_SHEET = "xl/worksheets/sheet1.xml"


def _padded(start: bytes, size: int) -> Iterator[bytes]:
    yield start
    for at in range(len(start), size, MIB):
        yield b" " * min(MIB, size - at)


def _written(path: Path, pieces: Iterable[bytes]) -> str:
    with path.open("wb") as file:
        file.writelines(pieces)
    return str(path)


def _scoring(folder: Path, text: str) -> list[str]:
    return ["score", _written(folder / "table", [text.encode()])]


def _zipped(path: Path, members: dict[str, Iterable[bytes]]) -> list[str]:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in members.items():
            with archive.open(name, "w") as member:
                member.writelines(pieces)
    return ["score", str(path)]


def _workbook(folder: Path, *, more: dict[str, str], unpacked: int = 0) -> list[str]:
    cells = {"A1": "probability", "B1": "outcome", "A2": "0.7", "B2": "yes", **more}
    xml = "".join(f'<c r="{at}" t="str"><v>{text}</v></c>' for at, text in cells.items())
    sheet = f"<worksheet><sheetData><row>{xml}</row></sheetData></worksheet>".encode()
    members: dict[str, Iterable[bytes]] = {name: [text.encode()] for name, text in _PARTS.items()}
    members[_SHEET] = _padded(sheet, unpacked - sum(map(len, _PARTS.values())))
    return _zipped(folder / "table.xlsx", members)


def file(folder: Path, size: int) -> list[str]:
    with (folder / "table").open("wb") as sparse:
        sparse.write(_TABLE)
        sparse.truncate(size)
    return ["score", str(folder / "table")]


def standard_input(folder: Path, size: int) -> list[str]:
    Path(file(folder, size)[1]).rename(folder / "stdin")
    return ["score", "-"]


def gzip_file(folder: Path, size: int) -> list[str]:
    # Members that follow one another unpack as one file, so a mebibyte is packed only once.
    whole, rest = divmod(size, MIB)
    members = [gzip.compress(b"\n" * MIB)] * whole + [gzip.compress(b"\n" * rest)]
    return ["score", _written(folder / "table.gz", members)]


def json_file(folder: Path, size: int) -> list[str]:
    return ["score", _written(folder / "table.json", _padded(_RECORDS, size))]


def zip_file(folder: Path, size: int) -> list[str]:
    return _zipped(folder / "tables.zip", {"table.json": _padded(_RECORDS, size)})


def gzip_in_zip(folder: Path, size: int) -> list[str]:
    packed = Path(gzip_file(folder, size)[1]).read_bytes()
    return _zipped(folder / "tables.zip", {"table.csv.gz": [packed]})


def workbook(folder: Path, size: int) -> list[str]:
    return _workbook(folder, more={}, unpacked=size)


def sheet(folder: Path, cells: int) -> list[str]:
    """Column AX is the 50th."""
    return _workbook(folder, more={f"AX{-(-cells // 50)}": "x"})


def tables_in_folder(folder: Path, tables: int) -> list[str]:
    (folder / "tables").mkdir()
    for number in range(tables):
        # Links are much cheaper than files, but a file can have only so many.
        path = folder / "tables" / f"{number}.csv"
        if number % 1000:
            path.hardlink_to(path.with_stem(str(number - number % 1000)))
        else:
            path.write_bytes(_TABLE)
    return ["score", str(folder / "tables")]


def tables_in_zip(folder: Path, tables: int) -> list[str]:
    with zipfile.ZipFile(folder / "tables.zip", "w") as archive:
        for number in range(tables):
            archive.writestr(f"{number}.csv", _TABLE)
    return ["score", str(folder / "tables.zip")]


def cell(folder: Path, size: int) -> list[str]:
    return _scoring(folder, f"{_HEADER},question\n{_ROW},{'x' * size}\n")


def columns(folder: Path, width: int) -> list[str]:
    names = "".join(f",x{number}" for number in range(width - 2))
    return _scoring(folder, f"{_HEADER}{names}\n{_ROW}{',x' * (width - 2)}\n")


def parquet(folder: Path, rows: int) -> list[str]:
    script = (
        "import sys, polars as pl\n"
        "whole, rest = divmod(int(sys.argv[2]), 10**6)\n"
        "part = pl.select(probability=pl.repeat(True, 10**6), outcome=True)\n"
        "pl.concat([part] * whole + [part[:rest]]).write_parquet(sys.argv[1])"
    )
    subprocess.run([sys.executable, "-c", script, folder / "table", str(rows)], check=True)
    return ["score", str(folder / "table")]


def nesting(folder: Path, levels: int) -> list[str]:
    value = "[" * levels + "]" * levels
    return _scoring(folder, f'[{{"probability": 0.7, "outcome": "yes", "x": {value}}}]')


def _numeric(folder: Path, **fields: float) -> list[str]:
    row = {"quantiles": {"0.1": 10, "0.9": 40}, "outcome": 20, **fields}
    # Without --strict, a row beyond these limits is skipped and listed.
    return [*_scoring(folder, json.dumps([row])), "--strict"]


def buckets(folder: Path, number: int) -> list[str]:
    return _numeric(folder, range_min=0, range_max=100, buckets=number)


def magnitude(folder: Path, power: int) -> list[str]:
    return _numeric(folder, outcome=float(10**power))


def forecastbench(folder: Path, forecasters: int) -> list[str]:
    rows = (f"f{f},q{q},0.{(f + q) % 9 + 1},{q % 2}" for f in range(forecasters) for q in range(6))
    table = "\n".join([f"forecaster,question,{_HEADER}", *rows, ""])
    return [*_scoring(folder, table), "--rules", "forecastbench"]


def rulebook(folder: Path, size: int) -> list[str]:
    rules = _written(folder / "rules.toml", _padded(b'version = "1"\n', size))
    return [*_scoring(folder, _TABLE.decode()), "--rules", rules]


def text(folder: Path, size: int) -> list[str]:
    """One sentence and then spaces: the time for real prose grows with its sentences."""
    path = _written(folder / "2025-01-01.txt", _padded(b"It will open by March.", size))
    return ["claims", "find", "A. Writer", path, "--dry-run"]


def statement(_: Path, length: int) -> list[str]:
    words = "I doubt that it will rise by 5% in March, and " * length
    return ["claims", "code", words[:length], "--said-on", "2031-06-01"]


def title(_: Path, length: int) -> list[str]:
    end = " by Friday?"
    return ["predict", f"{'x' * (length - len(end))}{end} 70%", "--dry-run"]


def prediction(_: Path, length: int) -> list[str]:
    """Spaces fill it, since its title has a lower limit."""
    return ["predict", "Will we ship by Friday? 70%".ljust(length), "--dry-run"]
