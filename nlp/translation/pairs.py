"""Which languages the model translates between. T5 was taught three pairs, each by its own prefix."""

from nlp.translation.languages import spoken_name
from sangdam.errors import UnsupportedLanguage

PAIRS = (("en", "de"), ("en", "fr"), ("en", "ro"))


def targets(language: str) -> list[str]:
    return [spoken_name(target, language) for _, target in PAIRS]


def prefix(source: str, target: str) -> str:
    return f"translate {spoken_name(source, 'en')} to {spoken_name(target, 'en')}: "


def check_pair(source: str, target: str) -> None:
    if (source, target) not in PAIRS:
        raise refusal(source, target)


def refusal(source: str, target: str) -> UnsupportedLanguage:
    if source == target:
        cause, korean = f"the text is already in {spoken_name(source, 'en')}", "원문이 이미 그 언어입니다"
    else:
        cause, korean = (
            "the translation model was not trained for it",
            "번역 모델이 배우지 않은 언어 쌍입니다",
        )
    return UnsupportedLanguage(
        f"Cannot translate {_worded(source, target, 'en')}: {cause}. The pairs that work are {_all('en')}.",
        korean=f"{_worded(source, target, 'ko')} 번역은 할 수 없습니다. {korean}. 가능한 번역: {_all('ko')}.",
    )


def _worded(source: str, target: str, language: str) -> str:
    joint = " → " if language == "ko" else " to "
    return joint.join(spoken_name(code, language) for code in (source, target))


def _all(language: str) -> str:
    return ", ".join(_worded(source, target, language) for source, target in PAIRS)
