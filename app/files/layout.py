"""Decide what labels a table's messages, and whether its answers may be shown to customers.

An FAQ's answer is approved for everyone. A ticket's reply was written for one customer, and may name them.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

from app.files import names
from app.files.cells import plain, prose
from app.files.columns import Columns
from app.files.messages import MissingColumn, best_column, filled, listing, named_column, undecided
from app.files.table import Table
from sangdam.errors import InvalidInput

# Zendesk's Type says what kind of ticket it is, not what it is about.
_STOCK_TYPES = {"question", "incident", "problem", "task", "ticket", ""}
_SALUTATION = re.compile(
    r"(?i:hi|hello|hey|dear)\b|안녕하세요|안녕하십니까|(?!고객님)[가-힣]{2,4} ?(?:고객)?님[,. ]"
)
_PERSONAL_SHARE = 0.3


@dataclass(frozen=True)
class Layout:
    """Without a label it is an FAQ sheet, and each distinct answer is an intent."""

    label: str | None
    answer: str | None
    team: str | None


def find_layout(table: Table, columns: Columns, text: list[str]) -> Layout:
    def named(name: str | None, flag: str) -> str | None:
        return named_column(table, name, flag) if name else None

    label = named(columns.label, "--label-column") or best_column(
        table, names.INTENT, "--label-column", "label", text
    )
    answer = named(columns.answer, "--answer-column") or _approved_answer(table, text, label)
    if not label and not answer:
        label = _ticket_label(table, text)
    if label in text or answer in text:
        raise InvalidInput(
            f"In {table.name}, the message cannot also be the label or the answer. "
            f"Name it with --text-column. {listing(table)}"
        )
    team = named(columns.team, "--team-column") or best_column(table, names.TEAM, "--team-column", "team")
    return Layout(label, answer, team)


def _approved_answer(table: Table, text: list[str], label: str | None) -> str | None:
    if not names.fitting(names.ANSWER, table.fields) or names.fitting(names.TICKET, table.fields):
        return None
    if not label and not names.fitting(names.QUESTION, text):
        return None
    answer = best_column(table, names.ANSWER, "--answer-column", "answer", text)
    if not answer:
        return None
    doubt = _sign_of_tickets(table, answer)
    if label:
        is_plain = names.fitting(names.INTENT, [label]) and _one_answer_each(table, label, answer)
        return answer if is_plain and not doubt else None
    if doubt:
        raise InvalidInput(
            f"{table.name} could be an FAQ sheet or a ticket export: {doubt}. If {answer} holds answers that "
            f'every customer may see, add --answer-column "{answer}". If it holds replies to single '
            f"customers, name the topic's column with --label-column. {listing(table)}"
        )
    return answer


def _sign_of_tickets(table: Table, answer: str) -> str | None:
    if marks := names.fitting(names.RECORD, table.fields):
        return f"it has a column {marks[0]}"
    answers = set(map(prose, table.fields[answer])) - {""}
    personal = sum(bool(_SALUTATION.match(text)) for text in answers)
    return "its answers greet the customer" if personal > max(1, _PERSONAL_SHARE * len(answers)) else None


def _one_answer_each(table: Table, label: str, answer: str) -> bool:
    answers = defaultdict(set)
    for name, text in zip(table.fields[label], table.fields[answer], strict=True):
        answers[plain(name)].add(plain(text))
    return all(len(texts - {""}) <= 1 for texts in answers.values())


def _ticket_label(table: Table, text: list[str]) -> str:
    stock = [
        name
        for name in names.fitting(names.LABEL[-1:], table.fields)
        if all(plain(cell).casefold() in _STOCK_TYPES for cell in table.fields[name])
    ]
    if label := best_column(table, names.LABEL, "--label-column", "label", [*text, *stock]):
        return label
    weak = filled(table, [*stock, *names.fitting(names.TEAM, table.fields)])
    custom = [name for name in table.fields if name.startswith("custom_fields.") or name.endswith("[list]")]
    others = filled(table, [*custom, *names.fitting(names.TAGS, table.fields)])
    if len(weak) == 1 and not others:
        return weak[0]
    if weak or others:
        raise undecided(table, weak + others, "--label-column", "label")
    raise MissingColumn(
        f"{table.name} has no column that is clearly the label. Name it with --label-column or, "
        f"for an FAQ sheet, name the answers with --answer-column. {listing(table)}"
    )
