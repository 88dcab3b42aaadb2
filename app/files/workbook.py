"""Excel workbooks."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from app.files.cells import Cell
from app.files.table import Grid, Table, from_grid
from sangdam.errors import InvalidInput


def read_workbook(path: Path, named: Sequence[str], *, hidden: bool) -> list[Table]:
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheets = [each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            unseen = [each.name for each in sheets if not hidden and each.visible != SheetVisibleEnum.Visible]
            grids = {
                each.name: _grid(workbook.get_sheet_by_name(each.name, load_merged_cells=True))
                for each in sheets
                if each.name not in unseen
            }
    except CalamineError as error:
        raise InvalidInput(
            f"{path.name} cannot be read as a workbook ({error}). "
            "Open it in Excel and save it as .xlsx without a password."
        ) from None
    tables = [replace(from_grid(path, grid, named), sheet=name) for name, grid in grids.items()]
    for table in tables if unseen else ():
        table.notes.append(f"Hidden sheets were not read: {', '.join(unseen)}.")
    return tables


def _grid(sheet: CalamineSheet) -> Grid:
    grid = [list(map(_value, row)) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
    # A cell merged downwards belongs to every row that it spans; one merged sideways is still one cell.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for row in grid[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = grid[top][left]
    return grid


def _value(cell: Cell) -> Cell:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return cell.value if isinstance(cell, CellError) else cell
