"""Simulated visitors: their goals, habits and speech."""
