"""Files to venues: `readers` give tables, `meaning` makes venues, `plan` updates a town."""
