"""Turns a sentence's tags into acts, for one town and one point of a dialogue."""
