"""Search by meaning: the sentence encoder, and what a town's texts say."""
