"""All that only the two papers need."""
