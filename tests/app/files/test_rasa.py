import pytest

from app.files.datasets import read_dataset
from sangdam.errors import InvalidInput

NLU = """
nlu:
- intent: no
  examples: |
    - [부산](city) 말고 [대구](city:Daegu)요
    - not [Seoul]{"entity": "city"} or [Jeju][{"entity": "city"}, {"entity": "branch"}] [sic]
    forgot the dash
- intent: out_of_scope
  examples:
  - text: |
      sing to me
    metadata: {mood: calm}
- synonym: Busan
  examples: |
    - Pusan
"""
RESPONSES = """
responses:
  utter_hello: [{text: "Hello {name}!"}, {text: Hi on Slack, channel: slack}, {text: Hello!}]
  utter_menu: [{text: Pick one., buttons: [{title: Fees, payload: /fees}]}]
  utter_balance: [{text: "You have {balance} left."}]
  utter_wait: [{text: Let me check.}]
  utter_done: [{text: It is cancelled.}]
  utter_faq/shipping: [{text: 이틀 걸립니다.}]
forms:
  address_form: {}
"""


@pytest.fixture
def project(save, tmp_path):
    def project(intent, dialogue):
        save("bot/data/nlu/more.yaml", f"nlu:\n- intent: {intent}\n  examples: |\n    - some words\n")
        save("bot/data/dialogue.yml", dialogue)
        save("bot/domain.yml", RESPONSES)
        save("bot/tests/test_stories.yml", NLU)
        save("bot/docker-compose.yml", "{{ not yaml")
        dataset = read_dataset([tmp_path / "bot"])
        assert list(dataset.intents) == [intent]
        return dataset.intents[intent], " ".join(dataset.taken)

    return project


def steps(*names):
    kinds = ("action" if name.startswith(("utter_", "action_", "address_")) else "intent" for name in names)
    return (
        "{steps: [" + ", ".join(f"{{{kind}: {name}}}" for kind, name in zip(kinds, names, strict=True)) + "]}"
    )


def test_a_lone_nlu_file_gives_examples_without_markup_and_says_where_the_answers_are(save):
    dataset = read_dataset([save("nlu.yml", NLU)])
    assert [(each.text, each.intent) for each in dataset.examples] == [
        ("부산 말고 대구요", "no"),
        ("not Seoul or Jeju [sic]", "no"),
        ("sing to me", "oos"),
    ]
    assert list(dataset.skipped.values()) == [["nlu.yml intent no example 3"]]
    assert "domain.yml" in dataset.taken[1]


def test_a_rule_outranks_a_story_and_gives_all_its_responses(project):
    dialogue = (
        f"rules: [{steps('greet', 'utter_hello', 'utter_menu')}]\nstories: [{steps('greet', 'utter_wait')}]"
    )
    intent, _ = project("greet", dialogue)
    assert intent.answer == {"en": "Hello!\n\nPick one."}
    assert intent.suggestions == {"en": ["Fees"]}
    assert intent.small_talk


@pytest.mark.parametrize(
    "story",
    [
        steps("greet", "utter_hello", "fees", "utter_wait"),
        "{steps: [{or: [{intent: cost}, {intent: fees}]}, {action: utter_wait}]}",
    ],
)
def test_a_story_answers_too(project, story):
    assert project("fees", f"stories: [{story}]")[0].answer == {"en": "Let me check."}


def test_a_retrieval_intent_gets_its_own_response(project):
    intent, _ = project("faq/shipping", f"rules: [{steps('faq', 'utter_faq')}]")
    assert intent.answer == {"ko": "이틀 걸립니다."}


def test_what_follows_a_custom_action_is_never_claimed(project):
    intent, taken = project(
        "cancel", f"rules: [{steps('cancel', 'utter_wait', 'action_cancel', 'utter_done')}]"
    )
    assert (intent.answer, intent.handoff) == ({"en": "Let me check."}, True)
    assert "custom actions are not carried over: cancel (action_cancel)" in taken


@pytest.mark.parametrize(
    ("name", "stories", "reason"),
    [
        ("balance", [steps("balance", "utter_balance")], "slot that nothing fills: balance (utter_balance)"),
        ("move", [steps("move", "address_form")], "forms are not carried over"),
        ("fees", [steps("fees", "utter_gone")], "utter_gone"),
        ("affirm", [steps("cancel", "utter_wait", "affirm", "utter_done")], "every conversation"),
        ("fees", [steps("fees", "utter_wait"), steps("fees", "utter_done")], "every conversation"),
        (
            "fees",
            ["{steps: [{intent: fees}, {slot_was_set: [vip]}, {action: utter_done}]}"],
            "every conversation",
        ),
    ],
)
def test_an_answer_that_cannot_be_carried_over_goes_to_a_person(project, name, stories, reason):
    intent, taken = project(name, f"stories: [{', '.join(stories)}]")
    assert intent.answer == {}
    assert reason in taken


def test_tickets_add_examples_to_a_rasa_intent(save):
    dataset = read_dataset([save("a.csv", "text,label,team\nnope,NO,Ops\n"), save("nlu.yml", NLU)])
    assert dataset.examples[-1].intent == "no"
    assert dataset.intents["no"].team == "Ops"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("nlu:\n- a\n b: [", "not valid YAML"),
        ("nlu: words", "at nlu"),
        ("name: x", "no Rasa intent examples"),
    ],
)
def test_a_broken_project_is_explained(save, text, message):
    with pytest.raises(InvalidInput, match=message):
        read_dataset([save("nlu.yml", text)])
