"""Pure functions of one post."""
