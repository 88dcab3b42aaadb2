"""Everything that `train` and `evaluate` were given, as one data set."""

from collections.abc import Sequence
from pathlib import Path

from app.bot.dataset import Dataset
from app.files.columns import Columns
from app.files.intents import add_intents
from app.files.labelled import Row, labelled_rows
from app.files.messages import MissingColumn
from app.files.rasa.importer import read_rasa
from app.files.rasa.project import is_rasa
from app.files.reading import read_tables
from sangdam.errors import InvalidInput

_NONE_NAMED = Columns()


def read_dataset(paths: Sequence[Path], columns: Columns = _NONE_NAMED) -> Dataset:
    rasa = [path for path in paths if is_rasa(path)]
    dataset = read_rasa(rasa) if rasa else Dataset()
    add_intents([row for path in paths if path not in rasa for row in _rows(path, columns, dataset)], dataset)
    if not dataset.examples:
        reasons = "; ".join(f"{reason} ({len(rows):,})" for reason, rows in dataset.skipped.items())
        raise InvalidInput(f"No row gave a labelled message. Skipped: {reasons}. {' '.join(dataset.taken)}")
    return dataset


def _rows(path: Path, columns: Columns, dataset: Dataset) -> list[Row]:
    """From every sheet that has labelled messages. Notes and summaries are passed over, and said to be."""
    tables = read_tables(path, columns.sheet, columns.named)
    rows: list[Row] = []
    lacking = []
    for table in tables:
        try:
            rows += labelled_rows(table, columns, dataset)
        except MissingColumn as error:
            lacking.append(error.message)
            origins = dataset.skipped.setdefault("on a sheet that lacks a message or label column", [])
            origins += map(table.origin, range(len(table.rows)))
    if len(lacking) == len(tables):
        raise InvalidInput("\n".join(lacking))
    dataset.taken += [f"Left out: {message}" for message in lacking]
    return rows
