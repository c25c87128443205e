"""A turn from admission to commit; simulated turns; replay of recordings."""
