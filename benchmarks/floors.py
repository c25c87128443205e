"""The least that a turn over HTTP can cost on this stack: servers with no dialogue logic.

`python -m benchmarks.floors PORT FOLDER`; `benchmarks.speed` starts it.
"""

import sqlite3
import sys

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

from cicerone.runtime.process import settle_heap


class Act(BaseModel):
    act: str
    slot: str | None = None
    value: str | None = None


class Reading(BaseModel):
    acts: list[Act]
    confidence: float


class Turn(BaseModel):
    dialogue_id: str
    text: str = ""
    slu: list[Reading] = []


class Reply(BaseModel):
    dialogue_id: str
    acts: list[Act]
    features: list[float]


def main(port, folder):
    database = sqlite3.connect(f"{folder}/floor.db")
    database.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
        "CREATE TABLE turns (dialogue TEXT, number INT, text TEXT, PRIMARY KEY (dialogue, number))"
    )
    app = FastAPI()

    @app.post("/turn")
    async def turn(said: Turn) -> dict[str, int]:
        query = "SELECT coalesce(max(number), 0) + 1 FROM turns WHERE dialogue = ?"
        (number,) = database.execute(query, [said.dialogue_id]).fetchone()
        database.execute(
            "INSERT INTO turns VALUES (?, ?, ?)", [said.dialogue_id, number, said.text]
        )
        database.commit()
        return {"turn": number}

    @app.post("/batch")
    async def batch(turns: list[Turn]) -> list[Reply]:
        return [
            Reply(dialogue_id=turn.dialogue_id, acts=turn.slu[0].acts, features=[0.5] * 33)
            for turn in turns
        ]

    settle_heap()
    uvicorn.run(app, port=int(port), log_level="warning", access_log=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
