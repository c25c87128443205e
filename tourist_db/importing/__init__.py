"""Files to venues: `files` reads tables, `meaning` makes venues, `merging` updates a town."""
