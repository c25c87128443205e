"""Towns and their venues: SQL tables, the derived ontology, search and importers."""
