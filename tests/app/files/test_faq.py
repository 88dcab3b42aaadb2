import pytest

from app.files.columns import Columns
from app.files.datasets import read_dataset
from sangdam.errors import InvalidInput


def answers(path, **named):
    return {name: each.answer for name, each in read_dataset([path], Columns(**named)).intents.items()}


def test_each_distinct_answer_is_an_intent_named_after_its_question(save):
    sheet = (
        "Category,Question,Answer\n"
        "Delivery,What's the fee?,It is free.\n"
        "Delivery,Do I pay for shipping?,It  is free.\n"
        "Delivery,배송은 며칠 걸리나요?,이틀 걸립니다.\n"
        "Returns,Can I return it?,\n"
    )
    dataset = read_dataset([save("faq.csv", sheet)])
    assert [each.intent for each in dataset.examples] == ["whats_the_fee"] * 2 + ["배송은_며칠_걸리나요"]
    assert [(each.title, each.answer) for each in dataset.intents.values()] == [
        ({"en": "What's the fee?"}, {"en": "It is free."}),
        ({"ko": "배송은 며칠 걸리나요?"}, {"ko": "이틀 걸립니다."}),
    ]
    assert dataset.skipped == {"no answer": ["faq.csv row 5"]}


def test_names_stay_unique_and_never_mean_out_of_scope(save):
    sheet = "질문,답변\nFee?,One.\nfee!,Two.\nOut of scope?,Three.\n???,Four.\n"
    assert list(answers(save("faq.csv", sheet))) == ["fee", "fee_2", "out_of_scope_2", "question"]


def test_an_html_answer_keeps_its_link(save):
    sheet = "Question,Answer\nReturns?,<p>Use <a href='https://shop.example/r'>the form</a></p>\n"
    assert answers(save("faq.csv", sheet))["returns"] == {"en": "Use [the form](https://shop.example/r)"}


def test_an_answer_with_a_placeholder_goes_to_a_person(save):
    dataset = read_dataset([save("faq.csv", "Question,Answer\nWhere?,It is at {{ticket.url}}.\n")])
    assert dataset.intents["where"].answer == {}
    assert "placeholder" in dataset.taken[-1]


@pytest.mark.parametrize(
    "header", ["접수일,문의유형,문의내용,답변", "접수일,카테고리,질문,답변", "번호,문의유형,문의내용,답변"]
)
def test_an_agents_reply_is_no_approved_answer_until_it_is_named(save, header):
    path = save("tickets.csv", f"{header}\n1,배송,언제 와요?,내일 도착합니다.\n")
    assert answers(path) == {"배송": {}}
    assert "--answer-column" in read_dataset([path]).taken[0]
    assert answers(path, label=header.split(",")[1], answer="답변") == {"배송": {"ko": "내일 도착합니다."}}


@pytest.mark.parametrize(
    "sheet",
    [
        "Date,Category,Question,Answer\nMay,a,Late?,Soon.\nMay,a,Torn?,Sorry.\n",
        "Category,Question,Answer\na,Late?,Hi Kim - it left today.\na,Torn?,Dear Lee - we sent another.\n",
    ],
)
def test_a_sheet_that_could_be_either_is_asked_about(save, sheet):
    path = save("either.csv", sheet)
    with pytest.raises(InvalidInput, match=r"FAQ sheet or a ticket export.*--answer-column.*--label-column"):
        read_dataset([path])
    assert list(answers(path, answer="Answer")) == ["late", "torn"]
    assert answers(path, label="Category") == {"a": {}}


def test_an_intent_column_with_one_answer_each_keeps_both(save):
    path = save("a.csv", "text,intent,answer\nfee?,fee,It is free.\ncost?,fee,\n")
    assert answers(path) == {"fee": {"en": "It is free."}}


def test_one_of_several_different_replies_is_not_picked_at_random(save):
    path = save("a.csv", "text,intent,answer\nlate,ship,It left on Monday.\nslow,ship,It left today.\n")
    assert answers(path) == answers(path, answer="answer") == {"ship": {}}
