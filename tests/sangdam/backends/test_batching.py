import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from sangdam.backends.batching import Batcher


def test_callers_who_wait_share_batches_of_similar_length():
    batches, started, release = [], Event(), Event()

    def run(words):
        batches.append(words)
        started.set()
        release.wait(5)
        return [word.upper() for word in words]

    batcher = Batcher(run, len, size=2)
    with ThreadPoolExecutor(3) as callers:
        calls = [callers.submit(batcher, ["first"])]
        started.wait(5)
        calls += [callers.submit(batcher, words) for words in (["dddd", "a"], ["bb", "ccc"])]
        while batcher._waiting.qsize() < 2:
            time.sleep(0.001)
        release.set()
    assert [call.result() for call in calls] == [["FIRST"], ["DDDD", "A"], ["BB", "CCC"]]
    assert batches == [["first"], ["a", "bb"], ["ccc", "dddd"]]


def test_a_failed_batch_reaches_its_caller_and_the_next_still_runs():
    batcher = Batcher(lambda numbers: [1 / number for number in numbers], abs, size=8)
    with pytest.raises(ZeroDivisionError):
        batcher([0])
    assert batcher([2]) == [0.5]
