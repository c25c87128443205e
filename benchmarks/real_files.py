"""Asks in words for a sample of each real file's rows, by name, place, price and description.

python -m benchmarks.real_files DATA_FOLDER [--rows 25] [--seed 0] [--file michelin] [--show]

The truth is the raw file, read without the importer. Each file is imported with at most `--type`.
"""

import argparse
import json
import random
import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from benchmarks.rig.servers import Server
from benchmarks.visits.towns import SOURCES, Row, Town, fold, words

KINDS = ("name", "place", "price", "description")
STREET = re.compile(r"^\d+ ([a-z' ]+? (?:street|road|lane|avenue|parade|way|hill|square))\b")
NO_PLACES = re.compile("event|festival|person|video|^organization", re.IGNORECASE)
"""Types of schema.org that are no venues."""
QUOTED_WORDS = 5
MAX_QUESTIONS = 4
"""That the guide may ask before it offers a venue."""


@dataclass(frozen=True)
class Columns:
    """Where a raw file has each fact, as `a|b`."""

    noun: str
    """What a visitor would call any of its venues."""
    phone: str = ""
    place: str = ""
    address: str = ""
    price: str = ""
    description: str = ""


FILES = {
    "cambridge": Columns(
        "a place", "phone", "", "address", "price.single|price.double|entrance fee", "introduction"
    ),
    "cambridge_dstc3": Columns("a place", "phone", "area", "addr", "price"),
    "sf": Columns("a restaurant", "phone", "area", "addr", "price"),
    "edinburgh": Columns("a restaurant", "phone", "addr:street", description="description"),
    "halle": Columns("a place", "phone|contact:phone", "addr:street", description="description"),
    "michelin": Columns("a restaurant", "PhoneNumber", "Location", "", "Price", "Description"),
    "ireland": Columns("a place", "Telephone", "AddressLocality|AddressRegion"),
    "madrid": Columns("a place", "TELEFONO", "BARRIO|DISTRITO", "", "", "DESCRIPCION-ENTIDAD"),
    "buenos_aires": Columns("a place", "telefono", "barrio"),
    "swiss": Columns("a place", "telephone", "addressLocality", "", "price", "description"),
    "datatourisme": Columns(
        "a place", "", "schema:addressLocality", "", "schema:minPrice|schema:price", "rdfs:comment"
    ),
}
NESTED = {"swiss": ("swiss_schemaorg.json", "name"), "datatourisme": ("datatourisme", "rdfs:label")}


def leaves(node, key=""):
    """Each text of a JSON document with its key. Of several languages, the English."""
    if isinstance(node, list):
        for item in node:
            yield from leaves(item, key)
    elif isinstance(node, dict) and node and all(len(language) == 2 for language in node):
        yield from leaves(node.get("en") or next(iter(node.values())), key)
    elif isinstance(node, dict):
        for inner, value in node.items():
            yield from leaves(value, inner)
    elif node not in (None, ""):
        yield key, fold(re.sub(r"<[^>]+>", " ", str(node)))


def nested_rows(path, name):
    paths = sorted(path.iterdir()) if path.is_dir() else [path]
    documents = [json.loads(file.read_bytes()) for file in paths]
    for record in documents if path.is_dir() else documents[0]:
        if not NO_PLACES.search(str(record["@type"])):
            texts = [*leaves(record)]
            cells = dict(reversed(texts))
            for key in filter(lambda key: key.lower().endswith("price"), cells):
                cells[key] = "; ".join(text for other, text in texts if other == key)
            yield Row(next(leaves(record[name]))[1], cells)


def load(client, data, name):
    """Import a file, and give its raw rows."""
    if name in NESTED:
        path = data / "venues" / NESTED[name][0]
        client.towns.import_files(name, [path])
        return Town([*nested_rows(path, NESTED[name][1])])
    source = SOURCES[name]
    client.towns.import_files(name, [data / "venues" / f for f in source.files], type=source.type)
    return Town.load(data, name)


def holds(text, part):
    """Spaces aside, since one file may have both "King s Parade" and "king's parade"."""
    return "".join(words(part)) in "".join(words(text))


def amounts(text):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", text)]


class Asker:
    """Each `by_` method yields, for one row, whether each answer agrees, with the exchange."""

    def __init__(self, client, name, town, rng):
        self.client, self.name, self.town, self.rng = client, name, town, rng
        self.columns = FILES[name]
        texts = [text for row in town.rows for text in row.values(self.columns.description)]
        self.frequency = Counter(word for text in texts for word in set(words(text)))

    def ask(self, text, agrees):
        """`agrees` takes the raw rows that bear the offered venue's name, and the reply's text."""
        reply = self.client.say(text, town=self.name)
        for _ in range(MAX_QUESTIONS):
            if reply.acts[-1].act == "request":
                reply = self.client.say("I don't mind", reply)
            elif reply.acts[-1].act == "expl-conf":
                reply = self.client.say("yes", reply)
        venue = reply.venue or (reply.venues or [{}])[0]
        names = [venue.get(slot, "") for slot in ("name", "local name")]
        rows = [row for name in filter(None, names) for row in self.town.named(name)]
        return bool(rows and agrees(rows, fold(reply.text))), f"{text}\n      {reply.text[:300]}"

    def about(self, row, question, says):
        """A question about a named row. A namesake's own answer is as good."""
        namesakes = self.town.named(row.name)
        return self.ask(
            question.format(row.name.title().replace("'S", "'s")),
            lambda rows, text: row in rows and any(says(other, text) for other in namesakes),
        )

    def by_name(self, row):
        def says(row, text):
            numbers = [re.sub(r"\D", "", phone)[:7] for phone in row.values(self.columns.phone)]
            return not numbers or any(number in re.sub(r"\D", "", text) for number in numbers)

        ways = ["what's the phone number of {}?", "can I have the number for {}, please?"]
        yield self.about(row, self.rng.choice(ways), says)

    def by_place(self, row):
        columns = self.columns
        places = [f"in {text.partition(',')[0]}" for text in row.values(columns.place)]
        for address in row.values(columns.address):
            places += [f"on {street}" for street in STREET.findall(address)]
        if places:
            where = self.rng.choice(places)
            where = f"on {where[3:]}" if columns.place == "addr:street" else where
            opening = self.rng.choice(["I'm looking for", "is there", "can you find me"])
            yield self.ask(
                f"{opening} {columns.noun} {where[:3]}{where[3:].title()}",
                lambda rows, _: any(holds(c, where[3:]) for r in rows for c in r.values("*")),
            )

    def by_price(self, row):
        def says(row, text):
            prices = row.values(self.columns.price)
            told = set(amounts(text))
            return any(
                told & {*amounts(price)} if amounts(price) else price in text for price in prices
            )

        def is_within(rows, text):
            """A row may list a tax among its prices, so the one that is told must do as well."""
            prices = [price for row in rows for price in row.values(self.columns.price)]
            own = {amount for price in prices for amount in amounts(price) if amount <= limit}
            return own & {*amounts(text)} or ("free" in prices and "free" in text)

        if not (prices := row.values(self.columns.price)):
            return
        yield self.about(row, self.rng.choice(["how much is {}?", "what does {} cost?"]), says)
        if amounts(prices[0]):
            limit = int(max(amounts(prices[0])[:2])) + 1
            yield self.ask(f"I'd like {self.columns.noun} that costs under {limit}", is_within)

    def by_description(self, row):
        def says(row, text):
            starts = (words(d)[:QUOTED_WORDS] for d in row.values(self.columns.description))
            return any(holds(text, " ".join(start)) for start in starts)

        if not (texts := row.values(self.columns.description)):
            return
        yield self.about(row, self.rng.choice(["tell me about {}", "what is {} like?"]), says)
        # Two neighbouring words that few other rows have, from a description in English.
        text = words(texts[0])
        pairs = [pair for pair in pairwise(text) if all(w[4:].isalpha() for w in pair)]
        if pairs and {"the", "and", "with"} & {*text}:
            pair = min(pairs, key=lambda pair: max(self.frequency[word] for word in pair))
            yield self.ask(
                f"I'm looking for {self.columns.noun} with {' '.join(pair)}",
                lambda rows, _: any(set(pair) <= {*words(" ".join(r.values("*")))} for r in rows),
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=25)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--file", action="append", choices=FILES)
    parser.add_argument("--show", action="store_true", help="print the answers that disagree")
    arguments = parser.parse_args()
    totals = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        for name in arguments.file or FILES:
            rng = random.Random(arguments.seed)
            town = load(server.client, arguments.data, name)
            asker, results = Asker(server.client, name, town, rng), defaultdict(list)
            for row in rng.sample(town.rows, min(arguments.rows, len(town.rows))):
                for kind in KINDS:
                    for agrees, exchange in getattr(asker, f"by_{kind}")(row):
                        for tally in (results[kind], results["all"], totals[kind], totals["all"]):
                            tally.append(agrees)
                        if arguments.show and not agrees:
                            print(f"    {exchange}")
            report(name, results)
    report("all files", totals)


def report(name, results):
    counts = [
        f"{kind} {sum(results[kind])}/{len(results[kind])}" for kind in KINDS if results[kind]
    ]
    print(f"{name}: {sum(results['all']) / len(results['all']):.1%} agree; {', '.join(counts)}")


if __name__ == "__main__":
    main()
