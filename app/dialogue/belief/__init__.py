"""The belief tracker: from an N-best list of acts to a distribution over goals."""
