"""The costliest requests that a visitor can make within the limits, and who waits for them.

python -m benchmarks.costliest [--repeats 8] [--data FOLDER]
"""

import argparse
import json
import statistics
import string
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random

from benchmarks.harness import Caller, Clock, header, milliseconds, row, running
from cicerone.acts import MAX_ACTS, MAX_VALUE
from cicerone.wire.turns import MAX_INPUT_BYTES, MAX_N_BEST, MAX_TEXT
from tourist_db.moments import MAX_TIMES

DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
FOODS = ["thai", "indian", "italian", "french", "chinese", "greek"]
AREAS = ["north", "south", "east", "west", "centre"]


def moment(chance):
    return f"{chance.choice(DAYS)} {chance.randrange(24):02}:{chance.randrange(60):02}"


def gibberish(chance, length=7):
    return "".join(chance.choices(string.ascii_lowercase, k=length))


def filled(field, entry):
    """A turn with as many entries as the limits allow."""
    entries = []
    while len(entries) < MAX_N_BEST:
        more = [*entries, entry() | {"confidence": 0.01}]
        if len(json.dumps([None, None, more], separators=(",", ":"))) > MAX_INPUT_BYTES:
            break
        entries = more
    return {field: entries}


def turns(names):
    """Each kind of costly turn, as a function of chance, so that no cache has seen it."""
    months = [f"2027-{n:02}-01..2027-{n:02}-28 22:00-26:00" for n in range(1, MAX_TIMES + 1)]
    phrases = {
        "misspelt words": gibberish,
        "venues' names": lambda c: f"{c.choice(names)} or",
        "times": lambda c: f"open on {moment(c)} or",
        "errands": lambda c: f"a {c.choice(FOODS)} place in the {c.choice(AREAS)} and a hotel,",
        "questions": lambda c: f"can we bring a {gibberish(c)}?",
    }
    informs = {
        "times": lambda c: ("open", c.choice(months)),
        "positions": lambda c: ("near", f"{c.uniform(50, 55):.3f},{c.uniform(0, 2):.3f}"),
        "long values": lambda c: ("food", gibberish(c, MAX_VALUE)),
        "wishes": lambda c: ("wish", f"{gibberish(c)} free"),
        "several slots": lambda c: c.choice(
            [("food", c.choice(FOODS)), ("area", c.choice(AREAS)), ("name", c.choice(names))]
        ),
    }

    def words(phrase, length, chance):
        return {"text": " ".join(phrase(chance) for _ in range(length // 6))[:length]}

    def acts(inform, count, chance):
        pairs = (inform(chance) for _ in range(count))
        return {"acts": [{"act": "inform", "slot": slot, "value": value} for slot, value in pairs]}

    def listed(field, entry):
        return lambda chance: filled(field, partial(entry, chance))

    for name, phrase in phrases.items():
        yield f"`text` of {name}", partial(words, phrase, MAX_TEXT)
        yield f"`asr`, many, of {name}", listed("asr", partial(words, phrase, 130))
        yield f"`asr`, long, of {name}", listed("asr", partial(words, phrase, MAX_TEXT))
    for name, inform in informs.items():
        yield f"`slu`, many, of {name}", listed("slu", partial(acts, inform, 3))
        yield f"`slu`, long, of {name}", listed("slu", partial(acts, inform, MAX_ACTS))


def cost(server, send, repeats):
    """The server's CPU-seconds for one request."""
    with Clock(server.process.pid) as clock:
        for _ in range(repeats):
            send()
    return clock.cpu / repeats


def beside(server, town, send):
    """Another visitor's waits, while twelve callers send the request without pause."""
    done, visitor = threading.Event(), Caller(server.port)

    def flood(_):
        while not done.is_set():
            send()

    with ThreadPoolExecutor(12) as pool:
        floods = pool.map(flood, range(12))
        try:
            ends = time.monotonic() + 4
            while time.monotonic() < ends:
                visitor.chat(town, ["a cheap restaurant", "phone number?"])
        finally:
            done.set()
        list(floods)
    return visitor.latencies


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=8, help="turns of one dialogue")
    parser.add_argument("--data", help="the folder of public data, to run on Cambridge")
    options = parser.parse_args()
    town, chance = "cambridge" if options.data else "demo", Random(0)
    with running(options.data, [town] if options.data else [], worker=False) as server:
        venues = f"/v1/towns/{town}/venues"
        names = [venue["name"] for venue in server.visitor.get(venues).json()["items"]]

        def take(make, dialogue):
            body = make(chance) | dialogue | {"town": town, "include": ["belief", "why"]}
            server.visitor.post("/v1/turns", json=body).raise_for_status()

        def search():
            terms = {"open": [moment(chance) for _ in range(MAX_TIMES)]}
            server.visitor.get(venues, params=terms).raise_for_status()

        requests = {f"A search with {MAX_TIMES} times": search}
        for name, make in turns(names):
            started = server.client.say("a cheap thai restaurant in the centre", town=town)
            requests[name] = partial(take, make, {"dialogue_id": started.dialogue_id})
        firsts = {name: cost(server, send, 1) for name, send in requests.items()}
        costs = {name: cost(server, send, options.repeats) for name, send in requests.items()}
        header("Request", "CPU", "The first time, with what it loads")
        for name in sorted(costs, key=costs.get, reverse=True):
            row(name, f"{1000 * costs[name]:.0f} ms", f"{1000 * firsts[name]:.0f} ms")
        makers = dict(turns(names))
        costliest = max(makers, key=costs.get)
        waits = beside(server, town, partial(take, makers[costliest], {}))
        print(
            f"\nBeside twelve callers of {costliest}, another visitor's {len(waits)} turns were "
            f"all answered: median {1000 * statistics.median(waits):.0f} ms, "
            f"longest {milliseconds(waits, 1):.0f} ms."
        )


if __name__ == "__main__":
    main()
