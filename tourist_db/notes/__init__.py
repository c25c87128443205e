"""FAQs, reviews and notices: what is written about a town and its venues."""
