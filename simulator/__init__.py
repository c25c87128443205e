"""Simulated visitors, learners and the worker that runs training jobs over HTTP."""
