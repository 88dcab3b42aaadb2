import csv
import json
import random
from pathlib import Path

import pytest

from app.bot.bot import open_bot
from app.bot.folder import read_definition, read_examples
from sangdam.errors import InvalidInput

TOPICS = {"refund": "money back", "delivery": "parcel late", "no": "login broken", "배송 문의": "택배 언제"}
FILLER = "please help hello today again my the order still thanks urgent why how when sorry quickly".split()


@pytest.fixture(autouse=True)
def in_a_folder_with_fake_models(tmp_path, monkeypatch, fake_runtime):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setattr("sangdam.runtime.Runtime", lambda: fake_runtime)


def export(name, count=400, extra=(), seed=0):
    draw = random.Random(seed)
    rows = [
        (f"{' '.join(draw.sample(FILLER, 4))} {words}", label)
        for label, words in TOPICS.items()
        for _ in range(count // 4)
    ]
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "label"), *rows, *extra])
    return name


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.fixture
def bot(command, tmp_path):
    assert command("train", export("tickets.csv"), "--out", "bot").status == 0
    return tmp_path / "bot"


def test_train_reports_the_share_handled_and_what_looks_wrong(command, tmp_path):
    odd = [("[b]please money back <3 today", "delivery"), ("no label", "")]
    run = command("train", export("tickets.csv", extra=odd), "--out", "bot")
    page = (tmp_path / "bot/report.html").read_text(encoding="utf-8")
    for shown in (run.out, page):
        for words in (
            "It can handle",
            "at most 5%",
            "only for traffic like",
            "row 402",
            "Skipped 1",
            "Precision",
        ):
            assert words in shown
    assert "[b]please" in run.out
    assert "back &lt;3" in page


def test_the_bot_is_scored_on_another_file_however_it_spells_the_labels(command, bot):
    run = command("evaluate", "intent", export("test.csv", 40, seed=1), "--bot", bot, "--json")
    assert json.loads(run.out)["accuracy"] == 1
    (bot.parent / "loud.csv").write_text("text,label\nmy money back,REFUND\nparcel late,Delivery\n")
    assert json.loads(command("evaluate", "intent", "loud.csv", "--bot", bot, "--json").out)["accuracy"] == 1


def test_an_faq_gets_answers_and_no_promise(command, tmp_path, fake_runtime):
    (tmp_path / "faq.csv").write_text(
        "Question,Answer\nWhen do you open?,At nine.\nIs parking free?,Yes: always.\n"
    )
    assert "Nothing can be promised" in command("train", "faq.csv", "--out", "faq").out
    faq = open_bot(tmp_path / "faq", fake_runtime)
    [guess] = faq.classifier.predict(["is the parking free"])
    assert faq.definition.intents[guess.intent].answer == {"en": "Yes: always."}
    assert faq.chat_skills == {}


def test_examples_are_kept_as_typed_except_for_card_numbers(command, tmp_path):
    typed = ["007", "true", "a: b # c", "two\nlines", "=1+1"]
    extra = [(text, "no") for text in [*typed, "card 4111 1111 1111 1111"]]
    command("train", export("tickets.csv", extra=extra), "--out", "bot")
    kept = [example.text for example in read_examples(tmp_path / "bot") if example.intent == "no"]
    assert kept[-6:] == [*typed, "card **** **** **** ****"]


def test_a_trained_bot_opens_without_training_until_its_examples_change(bot, fake_runtime):
    edit(bot / "bot.yml", "refund: {}", "refund: {answer: {en: Done.}}")
    open_bot(bot, fake_runtime)
    assert not (fake_runtime.settings.cache / "bots").exists()
    edit(bot / "examples.yml", "refund:\n", "refund:\n  - walrus tusk\n")
    assert open_bot(bot, fake_runtime).classifier.predict(["walrus tusk"])[0].intent == "refund"


def test_a_skill_works_in_chat_once_it_is_listed(bot, fake_runtime):
    edit(bot / "bot.yml", "skills: []", "skills: [translate]")
    assert open_bot(bot, fake_runtime).classifier.predict(["translate to German"])[0].intent == "translate"


def test_training_again_never_loses_the_owners_edits(command, bot):
    assert command("train", "tickets.csv", "--out", bot, "--max-error", "0.1").status == 0
    edit(bot / "bot.yml", "refund: {}", "refund: {answer: {en: Done.}}  # approved")
    more = export("more.csv", 0, [("gift wrap", "wrapping"), ("cash back", "Refund")])
    assert "edits that would be lost" in command("train", more, "--out", bot).err
    assert command("train", bot, more, "--out", bot).status == 0
    assert "# approved" in (bot / "bot.yml").read_text(encoding="utf-8")
    definition = read_definition(bot)
    assert (list(definition.intents), definition.training.max_error) == ([*TOPICS, "wrapping"], 0.1)
    assert command("train", more, "--out", bot).status == 1


def test_a_corrected_label_replaces_the_old_one(command, bot):
    last = read_examples(bot)[-1].text
    command("train", bot, export("fix.csv", 0, [(last, "refund")]), "--out", bot)
    assert {example.intent for example in read_examples(bot) if example.text == last} == {"refund"}


def test_faq_rows_join_the_intent_with_their_answer_and_a_changed_answer_is_named(command, tmp_path):
    (tmp_path / "faq.csv").write_text("Question,Answer\nWhen do you open?,At nine.\nIs parking free?,Yes.\n")
    (tmp_path / "new.csv").write_text("Question,Answer\nOpening time?,At nine.\nIs parking free?,No.\n")
    command("train", "faq.csv", "--out", "faq")
    assert "NOT taken: another answer" in command("train", "faq", "new.csv", "--out", "faq").out
    assert len(read_definition(tmp_path / "faq").intents) == 2


def test_scoring_on_the_training_rows_is_called_out(command, bot):
    assert "400 of these rows" in command("evaluate", "intent", "tickets.csv", "--bot", bot).err


def test_a_failed_training_leaves_nothing(command, tmp_path):
    (tmp_path / "one.csv").write_text("text,label\nhi,greeting\nhello,greeting\n")
    assert command("train", "one.csv", "--out", "bot").status == 1
    assert [path.name for path in tmp_path.iterdir()] == ["one.csv"]


def test_a_budget_given_as_a_percentage_is_refused(command):
    assert "write 0.05 for 5%" in command("train", "x.csv", "--out", "bot", "--max-error", "5").err


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "bot.yml",
            "refund: {}",
            "refund: {priority: soon}",
            r"line 15: intents.refund.priority: Input should be",
        ),
        ("bot.yml", "refund: {}", "refund: {anser: x}", r"line 15: intents.refund.anser: no such setting"),
        ("bot.yml", "refund: {}", "refund: {needs: [size]}", "line 15: .*size is not under details"),
        ("bot.yml", "refund: {}", "refund: {", r"bot.yml, line \d+"),
        ("bot.yml", "refund: {}", "refund: {answer: Hello}", "give it by language"),
        ("bot.yml", "refund: {}", "refund: {answer: {kr: 안녕}}", "its language is ko"),
        ("bot.yml", "refund: {}", "refund: {answer: {ko: 3,000원}}", "comma needs quotation marks"),
        ("bot.yml", "refund: {}", "refund: {answer: {en: 'See {id}'}}", "{id} is not among"),
        ("bot.yml", "skills: []", "rules: {legel: {team: law}}", "only fraud and legal"),
        ("bot.yml", "skills: []", r'rules: {press: {patterns: ["\bpress"]}}', "backspace"),
        ("bot.yml", "skills: []", "details: {to: {entity: mail, ask: {en: To}}}", "from EMAIL"),
        ("bot.yml", "skills: []", "skills: [poetry]", "'poetry'. Choose from"),
        ("bot.yml", "refund: {}", "refund: {}\n  new: {}", "'new', for which examples.yml has no example"),
        ("examples.yml", "refund:", "refunds:", "'refunds', which bot.yml lacks"),
        ("model/intent.json", '"format": 1', '"format": 2', "from a newer Sangdam"),
    ],
)
def test_a_faulty_bot_is_refused_with_the_cause(bot, fake_runtime, file, old, new, message):
    edit(bot / file, old, new)
    with pytest.raises(InvalidInput, match=message):
        open_bot(bot, fake_runtime)
