"""Belief tracking and the dialogue manager. Pure: no I/O."""
