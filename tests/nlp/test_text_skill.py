import pytest

from nlp.entities.skill import EntitiesSkill
from nlp.sentiment.skill import SentimentSkill
from sangdam.runtime import Runtime
from sangdam.skill import Ask, Context, Message, Utterance

sentiment, entities = (skill(Context(Runtime())) for skill in (SentimentSkill, EntitiesSkill))

TEXTS = [
    "I lost my card",
    'Pros: it\'s cheap. Cons: the "steel" lid is plastic!',
    "A very positive experience. Ann came at 10:30",
    "배송이 빠르고 포장도 꼼꼼해요",
    "정말 긍정적인 경험이었어요. 또 살게요",
    "The strap is fine, but the clasp broke.\n" * 200 + "Never again",
]


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
@pytest.mark.parametrize(
    ("skill", "form", "instruction"),
    [
        (sentiment, "Sentiment: {}", "Sentiment"),
        (sentiment, "is this review positive? {}", "is this review positive?"),
        (sentiment, "Is this positive or negative - {}", "Is this positive or negative"),
        (sentiment, "Hi, what's the sentiment of {}", "Hi, what's the sentiment of"),
        (sentiment, "Check the sentiment. Here's the review: {}", "Check the sentiment."),
        (sentiment, "Analyse the sentiment of this text\n{}", "Analyse the sentiment of this text"),
        (sentiment, "Does the writer sound glad: {}", "Does the writer sound glad"),
        (sentiment, "{} is this positive?", "is this positive?"),
        (sentiment, "{}\nPlease analyze the sentiment", "Please analyze the sentiment"),
        (sentiment, "{} 이 리뷰 감정 분석해줘", "이 리뷰 감정 분석해줘"),
        (sentiment, "{} 감정분석 해주세요", "감정분석 해주세요"),
        (sentiment, "감정 분석해줘 : {}", "감정 분석해줘"),
        (sentiment, "감정 분석해줘 {}", "감정 분석해줘"),
        (sentiment, "이 후기 긍정이야 부정이야? {}", "이 후기 긍정이야 부정이야?"),
        (entities, "find the names in {}", "find the names in"),
        (entities, "Find the names in this sentence {}", "Find the names in this sentence"),
        (entities, "List people, places and companies from {}", "List people, places and companies from"),
        (entities, "Extract entities from the mail we got: {}", "Extract entities from the mail we got"),
        (entities, "Who is mentioned here? {}", "Who is mentioned here?"),
        (entities, "{}에서 이름 찾아줘", "이름 찾아줘"),
        (entities, "{} 이 문장에서 사람 이름 뽑아줘", "이 문장에서 사람 이름 뽑아줘"),
        (entities, "다음 글에서 개체명 추출해 주세요 {}", "다음 글에서 개체명 추출해 주세요"),
    ],
)
def test_the_text_is_told_from_the_request(skill, form, instruction, text):
    message = form.format(text)
    assert skill.parse(Message(message)).text == text
    assert skill.instruction(message) == instruction


@pytest.mark.parametrize(
    ("skill", "form", "text"),
    [
        (sentiment, "sentiment analysis {}", "loved every single minute. Going again"),
        (sentiment, "is this positive or negative {}", "the sequel drags badly"),
        (sentiment, "{} what is the sentiment", "the lid cracked within days"),
        (sentiment, 'I got this feedback from a pupil: "{}". Is it negative?', "Hard to follow"),
        (sentiment, "감정 분석 {}", "택배가 찌그러져서 왔어요"),
        (sentiment, "{} 감정 분석해줘", "배우는 좋다 근데 결말은 별로임"),
        (sentiment, "긍정적인지 봐 주세요 - {}", "검토는 해 보겠습니다"),
        (entities, "{} extract entities", "I want a refund, Kevin in Dublin promised one"),
        (entities, "Find the entities in this speech: {}", "Canada thanks Mexico"),
        (entities, "Who is mentioned in this {}", "jake is moving to texas"),
        (entities, "인명 찾아줘, {}", "나래는 목포에 갔다"),
    ],
)
def test_a_text_that_runs_into_the_request_is_taken_whole(skill, form, text):
    assert skill.parse(Message(form.format(text))).text == text
    assert text not in skill.instruction(form.format(text))


@pytest.mark.parametrize(
    ("skill", "form"),
    [
        (sentiment, 'Is "{}" positive or negative?'),
        (sentiment, 'What is the sentiment of "{}"?'),
        (sentiment, "is this positive? '{}'"),
        (sentiment, "“{}”는 긍정이야?"),
        (entities, "Find the names in '{}' please"),
        (entities, '"{}"에서 이름 찾아줘'),
    ],
)
@pytest.mark.parametrize("text", ["Ann's kettle broke. Sad!", "배송이 빨라요"])
def test_quotation_marks_are_left_out(skill, form, text):
    assert skill.parse(Message(form.format(text))).text == text


@pytest.mark.parametrize(
    ("skill", "text"),
    [
        (sentiment, "Is this review positive?"),
        (sentiment, "Hi! I have a review. Can you check its sentiment?"),
        (sentiment, "Is this positive? Please tell me."),
        (sentiment, "What's the sentiment of a review that my customer left?"),
        (sentiment, "Sentiment:"),
        (sentiment, "sentiment analysis is something you offer too?"),
        (sentiment, "글쓴이의 감정을 파악해 주실 수 있나요?"),
        (sentiment, "감정 분석 하고 싶은데 어떻게 하죠"),
        (entities, "My colleague asked me to extract entities"),
        (entities, "문장 속 고유명사를 찾아 주실 수 있나요?"),
        (sentiment, "Tell me: positive or negative?"),
        (sentiment, "안녕하세요 고객이 남긴 리뷰 감정 분석해 주세요"),
        (entities, "find the names in this text"),
        (entities, "Extract the entities in that"),
        (entities, "이 문장에서 이름 찾아줘"),
        (entities, "다음 글에서 인명, 지명, 기관명을 추출해 주세요"),
    ],
)
def test_a_request_without_text_asks_for_it_and_takes_the_next_message_whole(skill, text):
    ask = skill.parse(Message(text, "ko"))
    assert ask == Ask(skill.question["ko"], literal=True)
    assert skill.parse(Message("Verdict: good", remembered=ask.remember)).text == "Verdict: good"


@pytest.mark.parametrize(
    ("skill", "text"),
    [
        (sentiment, "is that positive?"),
        (sentiment, "What's the sentiment of my last message?"),
        (sentiment, "방금 그거 감정 분석해줘"),
        (entities, "find the names in that"),
        (entities, "위 문장에서 이름 찾아줘"),
    ],
)
def test_that_means_the_customers_previous_message(skill, text):
    history = [
        Utterance("customer", "Ann loved Oslo"),
        Utterance("bot", "Sorry?"),
        Utterance("customer", text),
    ]
    assert skill.parse(Message(text, history=history)).text == "Ann loved Oslo"


@pytest.mark.parametrize(
    "text",
    [
        "This blender is awful, I want my money back",
        "Please change the name in my account",
        "Why is my balance negative? I paid on Monday",
        "I can't find the phone number in your app",
        "배송이 늦어요 받는 사람 이름 바꿔주세요",
    ],
)
def test_a_support_request_holds_no_instruction(text):
    assert sentiment.instruction(text) is None
    assert entities.instruction(text) is None
