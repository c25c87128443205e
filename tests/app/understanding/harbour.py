"""A second, fictitious town, kept in other ways than the demo town: in lower case, with lists,
other types and other names for its slots."""

RESTAURANTS = """
the salty dog       | centre   | cheap     | seafood
lotus garden        | centre   | cheap     | chinese
red lantern         | centre   | cheap     | chinese
jade pavilion       | centre   | expensive | chinese
bamboo hut          | north    | moderate  | chinese;thai
siam orchid         | south    | cheap     | thai
bombay nights       | north    | cheap     | indian
maharani            | centre   | expensive | indian
luigi's             | centre   | cheap     | italian
trattoria fiorella  | north    | moderate  | italian
osteria vecchia     | north    | expensive | italian
chez renée          | south    | expensive | french
olympia             | old port | moderate  | greek
outback grill       | south    | moderate  | australian
"""
LODGINGS = """
the mariners hotel  | hotel      | centre | expensive | 4 | yes | yes
quayside inn        | hotel      | centre | cheap     | 2 | no  | yes
cliff top hotel     | hotel      | north  | moderate  | 4 | yes | no
northgate hotel     | hotel      | north  | cheap     | 3 | yes | yes
gull cottage        | guesthouse | south  | cheap     | 3 | yes | no
"""
OTHERS = """
museum of shipwrecks | museum | centre   | 4 pounds
fishing museum       | museum | north    | free
beacon gardens       | park   | south    | free
the anchor           | pub    | old port |
the three herrings   | pub    | centre   |
"""


def _rows(table, *slots):
    for line in table.strip().splitlines():
        cells = (cell.strip() for cell in line.split("|"))
        yield {
            slot: cell.split(";") if ";" in cell else cell
            for slot, cell in zip(slots, cells, strict=True)
            if cell
        }


def venues():
    places = [
        *(
            r | {"type": "restaurant"}
            for r in _rows(RESTAURANTS, "name", "area", "pricerange", "food")
        ),
        *_rows(LODGINGS, "name", "type", "area", "pricerange", "stars", "parking", "hasinternet"),
        *_rows(OTHERS, "name", "type", "area", "entrance fee"),
    ]
    return [
        place
        | {"phone": f"01632 9601{n:02}", "address": f"{n} quay lane", "postcode": f"zz9 {n}aa"}
        for n, place in enumerate(places, 1)
    ]
