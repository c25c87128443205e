"""Trying again what visitors did not get, to find what the office has since mended."""

import time
from functools import partial

from msgspec.structs import asdict

from app.storage import log, shortfalls
from app.storage.catalog import Catalog
from app.storage.database import Database
from app.storage.judging import misses_of
from app.turns.admission import admit, new_state
from app.turns.pipeline import answer_turns
from app.turns.stored import as_stored
from cicerone.wire.review import Rechecked, UnmetPhrase
from cicerone.wire.turns import Turn
from tourist_db.geography import ME

CONTEXT_TURNS = 4
"""A phrase is tried after this many of the turns that led up to it, itself included."""
MAX_SECONDS = 3
"""The commonest phrases are tried first, for this long."""
_ANSWERING = frozenset({"offer", "inform"})


def close_mended(database: Database, catalog: Catalog, town: str, since: float) -> Rechecked:
    """Replay each open phrase against the town as it is now, and close those that succeed."""
    deadline = time.monotonic() + MAX_SECONDS
    tried, mended = 0, []
    for phrase in database.run(partial(shortfalls.open_phrases, town=town, since=since)):
        if time.monotonic() > deadline:
            break
        tried += 1
        if _succeeds_now(database, catalog, town, phrase.latest):
            mended.append(phrase)
    database.run(partial(shortfalls.close, phrases=mended))
    return Rechecked(tried=tried, mended=len(mended))


def _succeeds_now(database: Database, catalog: Catalog, town: str, phrase: UnmetPhrase) -> bool:
    if phrase.kind == "no-match" and any(
        want.endswith((f" {ME}", f":{ME}")) for want in phrase.words.split(", ")
    ):
        return False  # the visitor's position is not kept, so this can't be replayed
    numbers = range(phrase.turn - CONTEXT_TURNS + 1, phrase.turn + 1)
    said = database.run_quick(lambda db: log.said_in(db, phrase.dialogue_id, numbers))
    state = new_state(catalog, Turn(town=town, seed=0))
    policy, answer = catalog.policy(state.policy), None
    for number, logged in said.items():
        if number == phrase.turn and phrase.kind in ("question", "fact") and phrase.venue_id:
            if catalog.town(town).venue(phrase.venue_id) is None:
                return True  # the venue has been deleted
            state.errand.venue = phrase.venue_id  # another may have been offered this time
        turn = Turn(**asdict(logged.said), at=logged.at.isoformat())
        [answer] = answer_turns([admit(catalog, turn, phrase.dialogue_id, state, policy)])
    if answer is None:
        return False
    misses = misses_of(as_stored(answer, None))
    if phrase.kind == "not-understood":
        return not any(miss.kind == phrase.kind for miss in misses)
    if phrase.kind in ("fact", "wish"):  # one of several may have been mended
        misses = [miss for miss in misses if miss.kind != phrase.kind or miss.words == phrase.words]
    return not misses and any(act.act in _ANSWERING for act in answer.reply.acts)
