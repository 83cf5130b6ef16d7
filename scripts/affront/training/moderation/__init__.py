"""The recipe of the default model: many corpora, two teachers, one small multilingual student."""
