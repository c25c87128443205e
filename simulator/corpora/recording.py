"""Simulated dialogues as a labelled corpus."""

from collections.abc import Sequence

from cicerone.acts import THIS, Act
from cicerone.client import Client
from cicerone.wire.dialogues import CorpusDialogue, CorpusTurn, Label, SystemTurn
from simulator.jobs import sessions
from simulator.jobs.experience import Episode
from simulator.visitors.crowd import Crowd


def record(
    client: Client, crowd: Crowd, policy: str, seeds: Sequence[int], exploration: float = 0.0
) -> list[CorpusDialogue]:
    episodes = sessions.simulate(client, crowd, policy, seeds, exploration, transcribe=True)
    return [
        CorpusDialogue(_labelled(episode), f"simulated-{seed}", episode.success, policy=policy)
        for seed, episode in zip(seeds, episodes, strict=True)
    ]


def _labelled(episode: Episode) -> list[CorpusTurn]:
    """As in DSTC2, the labelled goal is what the visitor has said or agreed to so far."""
    turns, goal = [], dict[str, str]()
    system: list[Act] = []
    for exchange in episode.transcript:
        meant, sent = exchange.meant, exchange.sent
        if meant is not None:
            asked = next((act.slot for act in system if act.act in ("request", "select")), None)
            for act in meant:
                slot = asked if act.slot == THIS else act.slot
                if act.act == "inform" and slot and act.value:
                    goal[slot] = act.value
                elif act.act == "affirm":
                    confirmed = [item for item in system if item.act == "expl-conf"]
                    goal |= {
                        item.slot: item.value for item in confirmed if item.slot and item.value
                    }
            requested = sorted({act.slot for act in meant if act.act == "request" and act.slot})
            turns.append(
                CorpusTurn(
                    system=SystemTurn(acts=system),
                    text=sent.text,
                    asr=sent.asr,
                    slu=sent.slu,
                    label=Label(meant, dict(goal), requested),
                )
            )
        system = exchange.reply.acts
    return turns
