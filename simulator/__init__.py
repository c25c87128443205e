"""Simulated visitors, learners and the worker that runs training jobs over HTTP."""

from importlib.util import find_spec

if find_spec("gymnasium"):  # the extra `gym`; `make("simulator:Cicerone-v0")` imports this file
    import gymnasium

    gymnasium.register(
        "Cicerone-v0",
        entry_point="simulator.environment:DialogueEnv",
        vector_entry_point="simulator.environment:DialogueVectorEnv",
    )
