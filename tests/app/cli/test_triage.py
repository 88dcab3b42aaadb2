import csv
import json

import pytest


@pytest.fixture
def tickets(tmp_path):
    path = tmp_path / "tickets.csv"
    path.write_text(
        f"Id,문의내용,Priority\n1,배송 언제 와요,low\n2,,low\n3,a person,low\n4,{'x' * 21},low\n", "cp949"
    )
    return path


def test_every_row_is_kept_in_order_and_accounted_for(command, tickets, tmp_path, monkeypatch):
    monkeypatch.setenv("SANGDAM_MAX_MESSAGE_CHARACTERS", "20")
    result = command("triage", tickets, "--out", tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["Id"], row["action"], row["reason"]) for row in rows] == [
        ("1", "answer", "approved_answer"),
        ("2", "handoff", "blank"),
        ("3", "handoff", "requested"),
        ("4", "handoff", "too_long"),
    ]
    assert (rows[2]["Priority"], rows[2]["sangdam_priority"]) == ("low", "urgent")
    assert "with the message in 문의내용" in result.out
    assert "handoff 3, answer 1" in result.out
    assert "is blank: tickets.csv row 3." in result.out
    assert "over 20 characters: tickets.csv row 5." in result.out


def test_a_named_column_is_read_across_batches(command, tmp_path):
    records = [
        {"[bold]note": "a person" if number % 50 == 0 else "hi", "text": "no"} for number in range(150)
    ]
    (tmp_path / "in.json").write_text(json.dumps(records))
    result = command(
        "triage", tmp_path / "in.json", "--out", tmp_path / "out.json", "--text-column", "[bold]note"
    )
    rows = json.loads((tmp_path / "out.json").read_text())
    assert [number for number, row in enumerate(rows) if row["action"] == "handoff"] == [0, 50, 100]
    assert rows[0]["entities"] == []
    assert "[bold]note" in result.out


@pytest.mark.parametrize(
    ("source", "out", "cause"),
    [
        ("missing.csv", "out.csv", "Cannot read"),
        ("tickets.csv", "out.pdf", "Cannot write"),
        ("tickets.csv", "tickets.csv", "being read"),
    ],
)
def test_a_mistake_is_one_line_before_any_work(command, tickets, tmp_path, source, out, cause):
    result = command("triage", tmp_path / source, "--out", tmp_path / out)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert cause in result.err
