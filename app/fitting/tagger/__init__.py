"""Fits the tagger. It needs PyTorch, from the extra `tagger`."""
