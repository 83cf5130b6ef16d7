"""Other people's tools, scored as they are."""
