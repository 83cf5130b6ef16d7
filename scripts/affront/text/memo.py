"""Remembering a function of a word, in bounded memory. A hit costs less than lru_cache's."""

from collections.abc import Callable, Iterable, Iterator

MOST_WORDS = 1 << 18
LONGEST_WORD = 200


class Memo[Value](dict[str, Value]):
    def __init__(self, function: Callable[[str], Value]) -> None:
        self.function = function

    def __missing__(self, word: str) -> Value:
        value = self.function(word)
        if len(word) <= LONGEST_WORD:
            if len(self) >= MOST_WORDS:
                self.clear()
            self[word] = value
        return value

    def of_each(self, words: Iterable[str]) -> Iterator[Value]:
        return map(self.__getitem__, words)
