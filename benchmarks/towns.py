"""Imports and edits a large made-up town, compares a turn there with one in Cambridge, and weighs
a small town.

python -m benchmarks.towns DATA_FOLDER [--venues 100000] [--format csv|geojson]
"""

import argparse
import csv
import json
import random
import statistics
import tempfile
import threading
import time
from pathlib import Path

import psutil

from benchmarks.rig.servers import Server

SYLLABLES = [a + b for a in "bcdfghklmnprstvz" for b in ("a", "e", "i", "o", "u", "an", "or")]
FOODS = ["chinese", "italian", "indian", "thai", "french", "greek", "mexican", "british", "korean"]
SCRIPTS = {
    "plain": ["a cheap chinese restaurant in the centre", "anything else?", "what's the phone?"],
    "near and open": ["an italian restaurant near me", "how far is it?", "is it open on sunday?"],
}


def made_up(count):
    rng = random.Random(1)

    def word():
        return "".join(rng.choices(SYLLABLES, k=3)).title()

    for number in range(count):
        kind = rng.choices(["restaurant", "cafe", "bar", "hotel", "museum"], [5, 2, 2, 1, 1])[0]
        yield {
            "id": number,
            "name": f"{word()} {rng.choice(['House', 'Corner', 'Rooms', word()])}",
            "type": kind,
            "food": rng.choice(FOODS) if kind == "restaurant" else "",
            "pricerange": rng.choice(["cheap", "moderate", "expensive", "?"]),
            "address": f"{rng.randint(1, 300)} {word()} Street",
            "phone": f"01632 {number:06}",
            "postcode": f"ZZ{rng.randint(1, 99)} {rng.randint(1, 9)}AB",
            "wheelchair": rng.choice(["yes", "no", ""]),
            "opening_hours": f"Mo-{rng.choice(['Fr', 'Sa', 'Su'])} {rng.randint(6, 12):02}:"
            f"{rng.choice(['00', '15', '30'])}-{rng.randint(14, 23)}:{rng.choice(['00', '30'])}",
            "lat": round(rng.gauss(52.2, 0.05), 6),
            "lon": round(rng.gauss(0.12, 0.08), 6),
        }


def write(path, rows):
    with path.open("w", newline="") as file:
        if path.suffix == ".csv":
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        else:
            points = [{"type": "Point", "coordinates": [r.pop("lon"), r.pop("lat")]} for r in rows]
            features = [
                {"type": "Feature", "geometry": point, "properties": row}
                for point, row in zip(points, rows, strict=True)
            ]
            json.dump({"type": "FeatureCollection", "features": features}, file)


def cpu(process):
    return sum(process.cpu_times()[:4])


def timed_import(server, path, label):
    process, done = psutil.Process(server.process.pid), threading.Event()
    waits, memory = [], []

    def talk():
        while not done.wait(0.05):
            start = time.perf_counter()
            server.client.say("a cheap bar", town="demo")
            waits.append(time.perf_counter() - start)
            memory.append(sum(map(resident, [process, *process.children(True)])))

    visitor = threading.Thread(target=talk)
    visitor.start()
    start, used = time.perf_counter(), cpu(process)
    report = server.client.towns.import_files("large", [path])
    wall, used = time.perf_counter() - start, cpu(process) - used
    done.set()
    visitor.join()
    print(
        f"{label}: {report.added:,} added, {report.unchanged:,} unchanged, {wall:.1f} s, "
        f"{used:.1f} CPU-s, {max(memory) / 2**20:.0f} MiB for server and importer together; "
        f"{len(waits)} turns meanwhile, median {statistics.median(waits) * 1000:.0f} ms, "
        f"slowest {max(waits) * 1000:.0f} ms"
    )


def resident(process):
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0


def turn_cost(server, town, script, dialogues):
    process, rng = psutil.Process(server.process.pid), random.Random(2)
    used = cpu(process)
    for _ in range(dialogues):
        position = {"latitude": rng.gauss(52.203, 0.004), "longitude": rng.gauss(0.122, 0.006)}
        turn = {"town": town, "position": position}
        for text in script:
            reply = server.operator.post("/v1/turns", json=turn | {"text": text})
            turn["dialogue_id"] = reply.raise_for_status().json()["dialogue_id"]
    return (cpu(process) - used) / dialogues / len(script)


def edit_cost(server, rounds=20):
    """Each edit is over HTTP, and is served by the time that it is answered."""
    process, towns = psutil.Process(server.process.pid), server.client.towns
    rows = [{k: v for k, v in row.items() if k != "id"} for row in made_up(rounds)]
    edits = {
        "change a phone number": lambda n: towns.change_venue("large", n + 1, {"phone": f"0{n}"}),
        "rename and move": lambda n: towns.change_venue(
            "large", n + 1, {"name": f"New {n}", "address": f"1 Odd{n}s Lane", "latitude": 52.2}
        ),
        "add": lambda n: towns.add_venue("large", rows[n] | {"name": f"Added {n}"}),
        "delete": lambda n: towns.delete_venue("large", n + 1),
    }
    for name, edit in edits.items():
        used = cpu(process)
        for number in range(rounds):
            edit(number)
        print(f"{name}: {(cpu(process) - used) / rounds * 1000:.0f} ms of server CPU an edit")


def small_town_memory(server, folder, count=20):
    process, path, sizes = psutil.Process(server.process.pid), Path(folder, "one.csv"), []
    for number in range(count + 2):
        path.write_text(f"name,type,address\nEel {number},pub,1 Quay Lane\n")
        server.client.towns.import_files(f"small {number}", [path])
        server.client.say("a pub near the markit", town=f"small {number}")
        sizes.append(resident(process))
    print(f"a town of one venue: {(sizes[-1] - sizes[1]) / count / 2**10:.0f} KiB of the server")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--venues", type=int, default=100_000)
    parser.add_argument("--format", choices=["csv", "geojson"], default="csv")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        path = Path(folder, f"large.{arguments.format}")
        write(path, list(made_up(arguments.venues)))
        small_town_memory(server, folder)
        server.client.towns.import_files("cambridge", arguments.data.glob("venues/cambridge/*"))
        timed_import(server, path, "import")
        for name, script in SCRIPTS.items():
            small, large = (turn_cost(server, town, script, 100) for town in ("cambridge", "large"))
            print(
                f"{name} turn: {small * 1e6:.0f} us of server CPU in Cambridge, "
                f"{large * 1e6:.0f} us in the large town, ratio {large / small:.2f}"
            )
        edit_cost(server)
        timed_import(server, path, "import again")


if __name__ == "__main__":
    main()
