"""What goes with a reply's words: the cards of its venues."""
