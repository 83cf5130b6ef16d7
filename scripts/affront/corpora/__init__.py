"""Public data sets: where each comes from, its terms, its reader and what its labels mean."""
