"""`/v1/intent` over HTTP beside an in-process transformers call to the same encoder, in one run.

python benchmarks/intent_speed.py DATA    # DATA/intent/banking77/{train,test}.csv
"""

import json
import os
import random
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from app.files.datasets import read_dataset
from sangdam.catalogue import CATALOGUE

SANGDAM = Path(sys.executable).with_name("sangdam")
KEY = "benchmark"
ROUNDS = 3
SINGLES = 300
BATCHED = 1024
Call = Callable[[Sequence[str]], object]


@contextmanager
def served(home: Path, *options: str | Path) -> Iterator[Call]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = os.environ | {"SANGDAM_HOME": str(home), "SANGDAM_API_KEY": KEY}
    began = time.perf_counter()
    command = [SANGDAM, "serve", "--port", str(port), *options]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        connection = HTTPConnection("127.0.0.1", port)

        def post(path: str, body: object) -> object:
            connection.request("POST", path, json.dumps(body).encode(), {"Authorization": f"Bearer {KEY}"})
            response = connection.getresponse()
            assert response.status == 200, response.read()
            return json.load(response)

        try:
            assert server.stdout and "ready" in server.stdout.readline()
            post("/v1/chat", {"text": "Hello, where is my order?"})
            print(
                f"First chat reply after {time.perf_counter() - began:.1f} s, in {megabytes(server.pid)} MB"
            )
            yield lambda texts: post("/v1/intent", {"texts": texts} if texts[1:] else {"text": texts[0]})
        finally:
            connection.close()
            server.terminate()


def megabytes(process: int) -> int:
    """The peak resident memory of a process and its children."""
    status = Path(f"/proc/{process}/status").read_text()
    children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    return int(status.split("VmHWM:")[1].split()[0]) // 1024 + sum(
        megabytes(int(child)) for child in children
    )


def transformers_call() -> Call:
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(CATALOGUE["intent"].source)
    model = AutoModel.from_pretrained(CATALOGUE["intent"].source, dtype=torch.float32)
    return torch.inference_mode()(lambda texts: model(**tokenizer(texts, padding=True, return_tensors="pt")))


def seconds(call: Call, texts: Sequence[str], size: int) -> list[float]:
    times = []
    for start in range(0, len(texts), size):
        began = time.perf_counter()
        call(texts[start : start + size])
        times.append(time.perf_counter() - began)
    return times


def compare(ours: Call, peer: Call, texts: list[str]) -> None:
    """The two take turns, so that a noisy machine slows both."""
    random.Random(0).shuffle(texts)
    rounds = []
    for start in range(0, ROUNDS * BATCHED, BATCHED):
        batch = [texts[(start + offset) % len(texts)] for offset in range(min(BATCHED, len(texts)))]
        latencies = [1000 * median(seconds(call, batch[:SINGLES], 1)) for call in (ours, peer)]
        jobs = [(ours, batch, 256), (peer, batch, 32), (peer, sorted(batch, key=len), 32)]
        rounds.append([*latencies, *(len(batch) / sum(seconds(*job)) for job in jobs)])
    latency, peer_latency, rate, peer_rate, sorted_rate = map(median, zip(*rounds, strict=True))
    print(f"One message: {latency:.2f} ms against {peer_latency:.2f} ms, {peer_latency / latency:.1f}x")
    print(f"Batched: {rate:.0f}/s against {peer_rate:.0f}/s, {rate / peer_rate:.1f}x")
    print(f"  against batches sorted by length first, {sorted_rate:.0f}/s: {rate / sorted_rate:.1f}x")


def main(data: Path) -> None:
    banking = data / "intent" / "banking77"
    routing = Path(__file__).parent.parent / "tests" / "routing" / "test.tsv"
    peer = transformers_call()
    with TemporaryDirectory() as scratch:
        bot = Path(scratch) / "bot"
        subprocess.run(
            [SANGDAM, "train", banking / "train.csv", "--out", bot], check=True, capture_output=True
        )
        for name, options, unseen in [
            ("BANKING77", ["--bot", bot], banking / "test.csv"),
            ("Demo shop", [], routing),
        ]:
            print(f"\n{name}")
            with served(Path(scratch) / "home", *options) as ours:
                compare(ours, peer, [example.text for example in read_dataset([unseen]).examples])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
