import numpy as np
import pytest

from nlp.entities.entity import Entity
from nlp.entities.skill import Entities, EntitiesSkill
from nlp.text_skill import TextRequest
from sangdam import hub
from sangdam.errors import InvalidInput
from sangdam.runtime import Runtime
from sangdam.skill import Context, Message


def skill():
    return EntitiesSkill(Context(Runtime(), {"ORDER_ID": r"A-\d{5}"}))


def reply(text, language):
    request = TextRequest(text=text)
    return skill().word(request, skill().run(request), language).text


def test_korean_text_gets_its_details_and_a_plain_word_on_names():
    assert reply("김민수 주문 A-20391 폰은010-0000-1234예요", "ko") == (
        "찾은 항목은 A-20391 (order id), 010-0000-1234 (전화번호)입니다. "
        "지금 모델은 한국어로 쓴 사람, 기관, 장소 이름은 제대로 찾지 못해요."
    )
    assert reply("부산에서 대구로", "en") == (
        "I found no contact details in that text. "
        "My model can't reliably find the names of people, organisations or places in Korean."
    )


def test_a_long_list_is_cut_short_and_says_so():
    found = [Entity(label="PER", start=0, end=1, text=f"Ann{n % 25}", score=1) for n in range(50)]
    text = skill().word(TextRequest(text="the text"), Entities(entities=found, model="m"), "en").text
    assert text.endswith("Ann19 (person) and 5 more.")


def test_text_over_the_limit_is_refused(monkeypatch):
    assert skill().run(TextRequest(text="가" * 50_000)).entities == []
    with pytest.raises(InvalidInput, match="at most 50,000"):
        skill().run(TextRequest(text="가" * 50_001))
    monkeypatch.setenv("SANGDAM_MAX_ENTITY_CHARACTERS", "60000")
    assert skill().run(TextRequest(text="가" * 50_001)).entities == []


@pytest.mark.models
def test_names_in_a_chat_message_are_listed(runtime):
    entities = EntitiesSkill(Context(runtime))
    request = entities.parse(Message("find the names in Maria Lopez flew to Oslo"))
    response = entities.run(request)
    assert response.model == runtime.spec("entities").source
    assert entities.word(request, response, "en").text == "I found Maria Lopez (person), Oslo (place)."


@pytest.mark.models
def test_the_tuned_path_agrees_with_torch(runtime):
    from sangdam.backends.torch_network import TorchNetwork

    text = "Nadia Okafor left Siemens in Munich, met Tom at the World Bank and sent my parcel to Lima. " * 8
    model = runtime.text_model("entities")
    [windows] = model.read([text])
    reference = TorchNetwork(hub.find(model.source), "token-classifier", "cpu")
    exact = np.concatenate(reference.run([np.array(window.tokens.ids) for window in windows]))
    tuned = np.concatenate([window.output for window in windows])
    assert np.mean(tuned.argmax(axis=1) == exact.argmax(axis=1)) >= 0.98
