"""Policies: how each kind scores actions, the file format, versions, who serves where."""
