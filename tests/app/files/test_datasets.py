import json
import unicodedata

import pytest

from app.files.columns import Columns
from app.files.datasets import read_dataset
from sangdam.errors import InvalidInput

KOREAN = "문의유형,문의내용\n배송,언제 와요?\n환불,돈 돌려주세요\n"
PAIRS = [("언제 와요?", "배송"), ("돈 돌려주세요", "환불")]


def pairs(*paths, **named):
    return [(each.text, each.intent) for each in read_dataset(paths, Columns(**named)).examples]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (KOREAN, "utf-8"),
        (KOREAN, "utf-8-sig"),
        (KOREAN, "cp949"),
        (KOREAN.replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
        (KOREAN.replace("\n", "\r"), "utf-8"),
        (unicodedata.normalize("NFD", KOREAN), "utf-8"),
        ("sep=;\n" + KOREAN.replace(",", ";"), "cp949"),
        ("3월 문의, 전체\n\n" + KOREAN.replace(",", ";"), "utf-8"),
        ("상태,전체\n" + KOREAN + ",\n\n", "utf-8"),
        ('문의유형, 문의 내용\n배송, "언제 와요?"\n환불, "돈 돌려주세요"\n', "utf-8"),
    ],
)
def test_a_file_gives_the_same_messages_however_excel_saved_it(save, text, encoding):
    assert pairs(save("문의.csv", text, encoding)) == PAIRS


@pytest.mark.parametrize(
    ("message", "encoding"),
    [("네", "cp949"), ("배송", "cp949"), ("똠양꿍 ㅠㅠ", "cp949"), ("I’m still waiting", "cp1252")],
)
def test_a_few_bytes_are_enough_to_tell_the_encoding(save, message, encoding):
    assert pairs(save("a.csv", f"text,label\n{message},a\n", encoding)) == [(message, "a")]


def test_one_korean_row_among_thousands_is_still_korean(save):
    filler = "where is it,a\n" * 3000
    assert ("환불요", "b") in pairs(save("a.csv", f"text,label\n{filler}환불요,b\n{filler * 2}", "cp949"))


def test_plain_labels_are_kept_as_written(save):
    path = save("a.csv", "text,label,kind\nwhere is it,Late_Parcel?,x\nno thanks,no,x\nhm,007,y\n")
    assert pairs(path) == [("where is it", "Late_Parcel?"), ("no thanks", "no"), ("hm", "007")]


def test_labels_that_differ_by_case_or_spacing_take_the_commonest_spelling_across_files(save):
    first = save("a.csv", "text,label\na,late  parcel \nb,배송 문의\n")
    second = save(
        "b.csv", "text,label\nc,Late Parcel\nd,Late Parcel\ng,Ｌａｔｅ parcel.\ne,배송문의\nf,배송문의\n"
    )
    dataset = read_dataset([first, second])
    assert list(dataset.intents) == ["Late Parcel", "배송문의"]
    assert "late parcel as Late Parcel" in dataset.taken[-1]


@pytest.mark.parametrize("label", ["oos", "OOS", "out_of_scope", "nlu_fallback", "NO_NODES_DETECTED"])
def test_out_of_scope_has_one_name_and_is_no_intent(save, label):
    dataset = read_dataset([save("a.csv", f"text,label\nsing to me,{label}\nrefund me,refund\n")])
    assert dataset.examples[0].intent == "oos"
    assert list(dataset.intents) == ["refund"]


def test_every_row_is_used_or_accounted_for(save):
    lines = ["March", "text,label", "late,ship", "late,ship", "", "-,ship", "hm,-", "Text,Label", "hi, you,x"]
    dataset = read_dataset([save("a.csv", "\n".join([*lines, "cut short", "Total,7"]))])
    assert [each.origin for each in dataset.examples] == ["a.csv row 3", "a.csv row 4"]
    assert dataset.skipped == {
        "above the header": ["a.csv row 1"],
        "empty row": ["a.csv row 5"],
        "no message": ["a.csv row 6"],
        "no label": ["a.csv row 7", "a.csv row 10"],
        "repeats the header": ["a.csv row 8"],
        "more cells than the header has (is a comma not quoted?)": ["a.csv row 9"],
        "a total": ["a.csv row 11"],
    }


def test_an_unclosed_quote_does_not_swallow_later_rows(save):
    dataset = read_dataset([save("a.csv", 'text,label\n"late,ship\nbroken,damage\n"hi, there",greet\n')])
    assert [each.text for each in dataset.examples] == ['"late', "broken", "hi, there"]
    assert "line 2" in dataset.taken[0]


def test_a_very_long_message_is_read_whole(save):
    message = "배송이 늦어요, " * 20_000 + "\n끝"
    assert pairs(save("a.csv", f'text,label\n"{message}",late\n')) == [(message, "late")]


def test_a_freshdesk_export_joins_subject_and_body_and_gives_each_intent_its_commonest_team(save):
    export = (
        "Ticket ID,Subject,Description,Type,Group\n"
        "1,Late,<div>Still waiting&nbsp;for it<br>Help</div><style>p{}</style>,Delivery,Billing\n"
        "2,Where is...,Where is my box?,Delivery,Logistics\n"
        "3,Size <M> & more,,Delivery,Logistics\n"
        "4,-,Q&amp;A with <kim@shop.example>,Other,No Group\n"
    )
    dataset = read_dataset([save("a.csv", export)])
    assert [each.text for each in dataset.examples] == [
        "Late\nStill waiting for it\nHelp",
        "Where is my box?",
        "Size <M> & more",
        "Q&A with <kim@shop.example>",
    ]
    assert {name: each.team for name, each in dataset.intents.items()} == {
        "Delivery": "Logistics",
        "Other": None,
    }
    assert "message from Subject + Description, label from Type, team from Group" in dataset.taken[0]


def test_a_zendesk_csv_is_labelled_by_its_category_and_warns_of_the_missing_body(save):
    export = "Id,Group,Subject,Ticket type,Ticket Category [list]\n1,Ops,Late box,Problem,Delivery\n"
    dataset = read_dataset([save("a.csv", export)])
    assert dataset.examples[0].intent == "Delivery"
    assert "only subjects" in dataset.taken[0]


def test_zendesk_json_asks_which_field_is_the_topic(save):
    tickets = [
        {"description": text, "type": "question", "tags": tags, "custom_fields": [{"id": 36, "value": topic}]}
        for text, tags, topic in [("late", ["vip"], "delivery"), ("torn", ["vip", "web"], "damage")]
    ]
    path = save("a.json", "\n".join(map(json.dumps, tickets)))
    with pytest.raises(InvalidInput, match=r"type or custom_fields\.36 or tags.*--label-column"):
        read_dataset([path])
    assert pairs(path, label="36") == [("late", "delivery"), ("torn", "damage")]
    assert read_dataset([path], Columns(label="tags")).skipped == {"several labels": ["a.json row 2"]}


@pytest.mark.parametrize(
    "document",
    [
        [{"text": "late", "label": 3.0}],
        [["text", "label"], ["late", 3]],
        {"text": "late", "label": 3, "comments": [{"body": "sorry"}]},
        {"count": 1, "tickets": [{"text": "late", "label": 3}], "users": [{"name": "Kim", "id": 1}]},
        {"data": {"results": [{"description": "late", "custom_fields": {"cf_category": 3}}]}},
    ],
)
def test_json_is_read_in_its_usual_shapes(save, document):
    assert pairs(save("a.json", json.dumps(document, indent=2))) == [("late", "3")]


def test_half_an_emoji_does_not_reach_the_trainer(save):
    assert pairs(save("a.jsonl", r'{"text": "late \ud83d", "label": "a"}')) == [("late \ufffd", "a")]


def test_a_korean_workbook_with_a_title_and_merged_categories(workbook):
    rows = [["3월 문의"], [], ["문의유형", "문의내용"], ["배송", "언제 와요?"], [None, "늦어요"], [7, "돈"]]
    dataset = read_dataset([workbook(merged=["A1:B1", "A4:A5"], 문의=rows)])
    assert [(each.intent, each.origin) for each in dataset.examples] == [
        ("배송", "tickets.xlsx row 4"),
        ("배송", "tickets.xlsx row 5"),
        ("7", "tickets.xlsx row 6"),
    ]


def test_every_visible_sheet_of_messages_is_read_unless_one_is_named(workbook):
    header = ["text", "label"]
    path = workbook(
        Notes=[["Made by", "On"], ["Kim", "Monday"]],
        March=[header, ["late", "a"]],
        April=[header, ["torn", "b"]],
        Old=[header, ["lost", "c"]],
        hidden=["Old"],
    )
    dataset = read_dataset([path])
    assert [each.text for each in dataset.examples] == ["late", "torn"]
    assert list(dataset.skipped.values()) == [["tickets.xlsx sheet Notes row 2"]]
    assert "Hidden sheets were not read: Old" in " ".join(dataset.taken)
    assert pairs(path, sheet="old") == [("lost", "c")]
    with pytest.raises(InvalidInput, match="Notes, March, April"):
        pairs(path, sheet="May")


def test_columns_of_any_name_can_be_named(save):
    path = save("a.csv", "Weekly,Report\nHead,VOC,Code,Desk\nLate,still waiting,D1,Ops\n")
    dataset = read_dataset([path], Columns(text=["head", "VOC"], label="code", team="Desk"))
    assert dataset.examples[0].text == "Late\nstill waiting"
    assert dataset.intents["D1"].team == "Ops"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "문의내용,대분류,소분류\n늦어요,배송,지연\n", "대분류 or 소분류.*--label-column"),
        ("a.csv", "text,label,label\nlate,a,b\n", "label or label 2"),
        ("a.csv", "text,message,label\nlate,torn,b\n", "text or message.*--text-column"),
        ("a.csv", "VOC,Code\nlate,a\n", "--text-column.*VOC, Code"),
        ("a.csv", "text,label\nlate,\n", r"--label-column.*label \(empty\)"),
        ("a.csv", "label,text\na,late\n,slow\nb,torn\n,wet\n", "merged cells"),
        ("a.csv", 'text,label\n"late, very,a\ntorn,b\n', "line 2 has a quote"),
        ("a.csv", "text,label\n", "no rows"),
        ("a.csv", "", "no rows"),
        ("a.csv", "text,label\nlate,\n,a\n", r"no label \(1\); no message \(1\)"),
        ("a.jsonl", '{"text": "a", "label": "b"}\n{"text": oops}\n', "line 2"),
        ("a.json", "[" * 5000, "nested too deeply"),
        ("a.xlsx", "not a workbook", "cannot be read as a workbook"),
        ("a.pdf", "%PDF", "not a CSV"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unclear_file_gets_a_message_that_names_the_cause(save, name, text, message):
    with pytest.raises(InvalidInput, match=message):
        read_dataset([save(name, text)])


def test_a_missing_file_or_column_is_named(save, tmp_path):
    with pytest.raises(InvalidInput, match=r"gone\.csv: No such file"):
        read_dataset([tmp_path / "gone.csv"])
    with pytest.raises(InvalidInput, match=r"no column Topic for --label-column.*문의유형, 문의내용"):
        pairs(save("a.csv", KOREAN), label="Topic")
