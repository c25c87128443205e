"""Finds a town's slots, values, places and times in English sentences."""
