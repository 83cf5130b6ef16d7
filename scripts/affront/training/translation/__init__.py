"""Back-translation: paraphrases from a round trip through another language."""
