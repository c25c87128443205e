"""A digest of the replies in seeded dialogues, to show that a change of code changes none.

    python -m benchmarks.replies [--dialogues 600]

Run it at two commits and compare. Each reply counts whole: words, acts, venue, suggestions, belief,
features and mask. One action in five is random, so that rare moves are met too.
"""

import argparse
import hashlib

from benchmarks.harness import header, row, running
from cicerone import EvaluateJob
from cicerone.records import encode
from simulator.jobs.running import Run

CASES = (
    ("default", "slu", 0.3),
    ("default", "text", 0.05),
    ("default", "asr", 0.2),
    ("handcrafted", "slu", 0.45),
    ("fill-and-close", "slu", 0.15),
)
EXPLORATION = 0.2


def digest(client, policy, form, error_rate, dialogues):
    """The number of turns, and a hash of their replies."""
    job = EvaluateJob(town="demo", visitors="population", form=form, error_rate=error_rate)
    crowd = Run(client).crowd(job, client.policies.get(policy).space)
    talking = [(seed, crowd.visitor(seed), None) for seed in range(dialogues)]
    hashed, answered = hashlib.sha256(), 0
    while talking:
        turns = [visitor.next_turn() for _, visitor, _ in talking]
        for turn, (seed, _, state) in zip(turns, talking, strict=True):
            turn.simulated, turn.state, turn.include = True, state, ("belief", "features")
            turn.seed, turn.exploration = seed, EXPLORATION
            if state is None:
                turn.town, turn.policy = "demo", policy
        going_on = []
        for reply, (seed, visitor, _) in zip(client.turns(turns), talking, strict=True):
            visitor.user.hear(reply.acts)
            if not visitor.user.finished:
                going_on.append((seed, visitor, reply.state))
            reply.state = None  # how it is packed is no part of the reply
            hashed.update(encode(reply))
        talking, answered = going_on, answered + len(turns)
    return answered, hashed.hexdigest()[:16]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dialogues", type=int, default=600, help="for each case, at most 1,000")
    options = parser.parse_args()
    with running(worker=False) as server:
        header("Policy", "Input", "Error rate", "Turns", "Digest")
        for case in CASES:
            row(*case, *digest(server.client, *case, options.dialogues))


if __name__ == "__main__":
    main()
