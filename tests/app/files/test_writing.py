import csv
import datetime
import json
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.files.columns import Columns
from app.files.messages import message_texts
from app.files.reading import read_table
from app.files.writing import check_output, write_table
from sangdam.errors import InvalidInput


def texts(path):
    return message_texts(read_table(path), Columns())


@pytest.mark.parametrize("header", ["message\n", "문의 내용\n", "March\n\nmessage\n", ""])
def test_a_single_column_of_messages_keeps_its_commas_and_blanks(save, header):
    path = save("a.csv", header + 'hi, where is it\n\n"torn, wet"\nthanks\nlate\nslow\n')
    assert texts(path)[0] == ["hi, where is it", "", "torn, wet", "thanks", "late", "slow"]


def test_an_unquoted_comma_does_not_hide_the_end_of_a_message(save):
    assert texts(save("a.csv", "id,message\n1,hi, my card was stolen\n2,-\n")) == (
        ["hi, my card was stolen", ""],
        ["message"],
    )


def test_the_one_sheet_of_messages_is_found_and_two_are_asked_about(workbook):
    messages = [["text"], ["late"]]
    assert texts(workbook(Notes=[["By", "On"], ["Kim", "May"]], March=messages))[0] == ["late"]
    with pytest.raises(InvalidInput, match="--sheet: March, April"):
        read_table(workbook(March=messages, April=messages))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "json", "jsonl"])
def test_rows_come_back_whole_and_in_order_with_the_users_priority_intact(save, tmp_path, suffix):
    source = 'id,text,Priority\n007,"늦어요,\n""정말""",High\n,,\n12345678901234567890, 03/04 ,-\n'
    table, out = read_table(save("in.csv", source, "cp949")), tmp_path / f"out.{suffix}"
    added = write_table(out, table, {"intent": ["late", "", "x"], "priority": ["low", "", "urgent"]})
    written = read_table(out)
    assert added == ["intent", "sangdam_priority"]
    assert written.columns == ["id", "text", "Priority", *added]
    assert written.rows == [
        ["007", '늦어요,\n"정말"', "High", "late", "low"],
        ["", "", "", "", ""],
        ["12345678901234567890", " 03/04 ", "-", "x", "urgent"],
    ]


def test_titles_repeated_names_and_surplus_cells_survive(save, tmp_path):
    table = read_table(save("in.csv", "March\ntext,note,note\nlate,a,b,c\ntorn\n"))
    write_table(tmp_path / "out.csv", table, {"intent": ["x", "y"]})
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines() == [
        "March",
        "text,note,note,column 4,intent",
        "late,a,b,c,x",
        "torn,,,,y",
    ]


def test_a_workbook_keeps_its_dates_and_numbers(workbook, tmp_path):
    row = [
        "late",
        datetime.date(2025, 3, 4),
        datetime.datetime(2025, 3, 4, 9, 30),
        202503040001234,
        1.5,
        True,
    ]
    table = read_table(workbook(Sheet=[["text", *"bcdef"], row]))
    for name in ("out.xlsx", "out.csv"):
        write_table(tmp_path / name, table, {"confidence": [0.25]})
    assert read_table(tmp_path / "out.xlsx").rows == [[*row, 0.25]]
    assert read_table(tmp_path / "out.csv").rows[0][1:4] == ["2025-03-04", "2025-03-04 09:30:00", str(row[3])]


def test_json_keeps_its_nesting_and_gains_no_keys_but_ours(save, tmp_path):
    records = [{"id": 2**60, "text": "late \ud83d", "via": {"to": [1, None]}}, {"text": "torn"}]
    table = read_table(save("in.json", json.dumps({"tickets": records})))
    for name in ("out.json", "out.xlsx"):
        write_table(tmp_path / name, table, {"entities": [[{"label": "LOC"}], []]})
    assert json.loads((tmp_path / "out.json").read_bytes()) == [
        records[0] | {"entities": [{"label": "LOC"}]},
        records[1] | {"entities": []},
    ]
    first = read_table(tmp_path / "out.xlsx").rows[0]
    assert (first[0], first[2]) == (str(2**60), '{"to": [1, null]}')


def test_text_stays_text_in_a_spreadsheet(save, tmp_path):
    risky = ["=1+1", "+82-10-1", "@SUM(A1)", "-2+3", " =A1"]
    calm = ["-5", "-", "{=A1}", "<r>a & b</r>", "https://shop.example", "_x0041_"]
    table = read_table(save("in.json", json.dumps(risky + calm)))
    for name in ("out.csv", "out.xlsx"):
        write_table(tmp_path / name, table, {"echo": risky + calm})
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    guarded = [f"'{text}" for text in risky] + calm
    assert read_table(tmp_path / "out.csv").rows == [[text, text] for text in guarded]
    assert read_table(tmp_path / "out.xlsx").rows == [[text, text] for text in risky + calm]
    assert b"</f>" not in zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text('a가,;|"\t\n ', max_size=12), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_any_well_quoted_file_is_read_as_written(tmp_path, messages, separator):
    rows = [[str(number), message] for number, message in enumerate(messages)]
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["id", "text"], *rows])
    assert read_table(tmp_path / "a.csv").rows == rows


def test_a_failed_write_leaves_the_old_file_and_no_litter(save, tmp_path):
    table, out = read_table(save("in.csv", "text\nlate\ntorn\n")), save("out.csv", "old")
    with pytest.raises(ValueError, match="shorter"):
        write_table(out, table, {"intent": ["only one"]})
    assert out.read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.csv"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("out.pdf", r"\.csv, \.tsv"),
        ("gone/out.csv", "does not exist"),
        ("in.csv", "being read"),
        ("out.xlsx", "row 2 has a cell over"),
    ],
)
def test_an_output_that_would_fail_is_refused_before_the_work(save, tmp_path, name, message):
    table = read_table(save("in.csv", "text\n" + "a" * 40_000))
    with pytest.raises(InvalidInput, match=message):
        check_output(tmp_path / name, table)
