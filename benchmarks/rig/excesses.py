"""Requests just past each limit. The tests check the refusals, and a benchmark times them."""

import json
from collections.abc import Callable
from dataclasses import dataclass

MIB = 2**20


@dataclass
class Excess:
    name: str
    path: str
    make: Callable[[], object]
    status: int
    cause: str
    as_operator: bool = True

    def body(self):
        made = self.make()
        return made if isinstance(made, bytes) else json.dumps(made).encode()

    def send(self, server, body):
        return (server.operator if self.as_operator else server.visitor).post(
            self.path, content=body
        )


def turn(name, body, cause, status=422):
    return Excess(name, "/v1/turns", lambda: body, status, cause, as_operator=False)


def job(name, fields, cause):
    return Excess(name, "/v1/jobs", lambda: {"kind": "train", **fields}, 422, cause)


def nested(depth):
    return b'{"text": ' + b"[" * depth + b"]" * depth + b"}"


EXCESSES = [
    turn("visitor's body", b" " * (MIB // 4 + 1), "over 0.25 MiB", 413),
    turn("nesting of a turn", nested(201), "Expected `str"),
    turn("unknown fields", dict.fromkeys(range(20_000), 0), "unknown field"),
    turn("text", {"text": "x" * 2_001}, "2000"),
    turn("hypothesis", {"asr": [{"text": "x" * 2_001}]}, "2000"),
    turn("asr list", {"asr": [{"text": "x"}] * 101}, "100"),
    turn("whole input", {"asr": [{"text": "x" * 2_000}] * 9}, "16 KiB"),
    turn("slu list", {"slu": [{"acts": []}] * 101}, "100"),
    turn("acts", {"slu": [{"acts": [{"act": "hello"}] * 33}]}, "32"),
    turn(
        "value", {"slu": [{"acts": [{"act": "inform", "slot": "food", "value": "x" * 201}]}]}, "200"
    ),
    turn("NaN confidence", {"asr": [{"text": "x", "confidence": float("nan")}]}, "NaN"),
    turn("negative confidence", {"slu": [{"acts": [], "confidence": -0.1}]}, "confidence"),
    turn("confidence over 1", {"slu": [{"acts": [], "confidence": 90}]}, "confidence"),
    Excess("array", "/v1/turns", lambda: [{"text": "a bar"}] * 2_001, 422, "2000"),
    Excess("operator's body", "/v1/track", lambda: b" " * (64 * MIB + 1), 413, "over 64 MiB"),
    Excess("policy file", "/v1/policies", lambda: b" " * (32 * MIB + 1), 413, "over 32 MiB"),
    Excess("nesting", "/v1/jobs", lambda: nested(201), 422, "recursion limit"),
    Excess("deep nesting", "/v1/jobs", lambda: nested(100_000), 422, "200 deep"),
    Excess("deep nesting in recordings", "/v1/track", lambda: nested(100_000), 422, "too deeply"),
    Excess("tracked turns", "/v1/track", lambda: {"dialogues": [[{}] * 1_001]}, 422, "1000"),
    Excess("tracked dialogues", "/v1/track", lambda: {"dialogues": [[]] * 20_001}, 422, "20000"),
    job("job size", {"dialogues": 1_000_001}, "1000000"),
    job("grid parts", {"grid": {"seed": list(range(501)), "error_rate": [0, 1]}}, "1000 parts"),
    job("grid size", {"dialogues": 1_000_000, "grid": {"seed": list(range(101))}}, "100,000,000"),
    job("NaN in a job", {"settings": {"gamma": float("nan")}}, "Invalid JSON"),
]
