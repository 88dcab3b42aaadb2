"""Keyboard noise, which every bot learns as out of scope."""

import random

_KEYBOARDS = [
    "asdfghjkl",
    "qwertyuiopzxcvbnm",
    "bcdfghjklmnpqrstvwxz",
    "ㅁㄴㅇㄹㅎㅗㅓㅏㅣ",
    "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅋㅌㅊㅍㅠㅜㅡ",
    [chr(code) for code in range(ord("가"), ord("힣") + 1)],
]


def nonsense(each: int = 8) -> list[str]:
    draw = random.Random(0)
    return [
        " ".join("".join(draw.choices(keys, k=draw.randint(3, 8))) for _ in range(draw.randint(1, 3)))
        for keys in _KEYBOARDS
        for _ in range(each)
    ]
