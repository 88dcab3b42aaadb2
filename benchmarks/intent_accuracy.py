"""The intent figures, through `sangdam train` and `sangdam evaluate`.

python benchmarks/intent_accuracy.py DATA [--thorough]    # DATA/intent/SET/{train,test}.csv
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

SANGDAM = Path(sys.executable).with_name("sangdam")
RUNS = [
    ["banking77/train.csv"],
    ["banking77/train_10shot.csv"],
    ["clinc150/train.csv"],
    ["massive_ko-KR/train.csv"],
    ["hint3_v1_curekart/train.csv"],
    ["banking77_oos/train.csv"],
]
BUDGET_RUNS = [
    ["banking77/train.csv", "--unknown-share", "0"],
    ["banking77_oos/train.csv", "--unknown-share", "0.5"],
]
RATES = [
    "accuracy",
    "in_scope_accuracy",
    "out_of_scope_recall",
    "overall_accuracy",
    "share_answered",
    "error_among_answered",
]


def sangdam(*arguments: str | Path) -> str:
    return subprocess.run([SANGDAM, *arguments], check=True, capture_output=True, text=True).stdout


def main(data: Path, flags: list[str]) -> None:
    print("run", *RATES, "seconds", sep=" | ")
    for file, *options in RUNS if flags else RUNS + BUDGET_RUNS:
        examples = data / "intent" / file
        with TemporaryDirectory() as bot:
            began = time.perf_counter()
            sangdam("train", examples, "--out", bot, *options, *flags)
            seconds = time.perf_counter() - began
            scores = json.loads(
                sangdam("evaluate", "intent", examples.with_name("test.csv"), "--bot", bot, "--json")
            )
        rates = ["" if scores[name] is None else f"{100 * scores[name]:.1f}" for name in RATES]
        print(" ".join([file, *options]), *rates, f"{seconds:.0f}", sep=" | ", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
