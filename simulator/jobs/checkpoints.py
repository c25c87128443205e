"""A job's steps, recorded so that another worker can go on from the last one."""

import json
import secrets
from collections.abc import Callable
from typing import Any

from dbos import DBOS

from cicerone.runtime.job_records import JobRecords

MAX_INLINE_CHARACTERS = 1_000
"""DBOS keeps a step's result for as long as the job's outcome. A larger one, such as a round's
samples, goes to a table of ours, from which it is deleted when the job ends."""
REFERENCE = "stored_as"


class Checkpoints:
    def __init__(self, records: JobRecords, job_id: str) -> None:
        self._records, self._job_id = records, job_id

    def step(self, work: Callable[[], Any]) -> Any:
        """Do work whose result is JSON, or recall that result if the job is being resumed."""
        fresh: dict[str, str] = {}

        def do_and_record() -> Any:
            result = work()
            self._records.note_step(self._job_id)
            if len(text := json.dumps(result)) <= MAX_INLINE_CHARACTERS:
                return result
            fresh[key := secrets.token_hex(8)] = text
            self._records.save_result(self._job_id, key, text)
            return {REFERENCE: key}

        recorded = DBOS.run_step({"name": "checkpoint"}, do_and_record)
        if isinstance(recorded, dict) and (key := recorded.get(REFERENCE)):
            return json.loads(fresh.get(key) or self._records.result(self._job_id, key))
        return recorded
