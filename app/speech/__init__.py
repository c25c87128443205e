"""Audio to N-best words, and words to audio. The models need the extra `speech`."""
