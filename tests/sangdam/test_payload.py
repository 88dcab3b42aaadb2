import time

import pytest

from sangdam.payload import LONGEST_INSTRUCTION, Split, split_payload


@pytest.mark.parametrize(
    ("text", "instruction", "payload"),
    [
        ("Translate: I lost my card", "Translate", "I lost my card"),
        ("번역：안녕", "번역", "안녕"),
        ("Translate\nNote: fragile", "Translate", "Note: fragile"),
        ('Translate: "good night"', "Translate", "good night"),
        ('Translate: say "hi" to Ann', "Translate", 'say "hi" to Ann'),
        ('Is "Verdict: good" positive?', "Is positive?", "Verdict: good"),
        ('Read "she said "no" twice" aloud', "Read aloud", 'she said "no" twice'),
        ("What's 'Ann's kettle' in French?", "What's in French?", "Ann's kettle"),
        ("'안녕'을 영어로", "영어로", "안녕"),
        ("「안녕」 번역", "번역", "안녕"),
        ("On a 12\" screen, read 'hello'", 'On a 12" screen, read', "hello"),
    ],
)
def test_the_payload_is_told_from_the_instruction(text, instruction, payload):
    assert split_payload(text) == Split(instruction, payload)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Come at 10:30",
        "See https://shop.example",
        "It's Ann's parcel",
        'Translate "good night',
        'Translate ""',
        '"good night"',
        "Translate:",
        "x" * LONGEST_INSTRUCTION + ": too late",
    ],
)
def test_other_text_is_left_whole(text):
    assert split_payload(text) is None


def test_many_unclosed_marks_cost_no_more_than_one():
    def seconds(marks):
        start = time.process_time()
        assert split_payload(marks + "word " * 300_000) is None
        return time.process_time() - start

    assert seconds("“" * LONGEST_INSTRUCTION) < 10 * seconds("“") + 0.05
