"""Data sets, and the files that jobs hand to each other."""
