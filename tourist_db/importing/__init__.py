"""Files to venues: `files` reads tables, `meaning` makes venues of them, `merging` updates a town."""
