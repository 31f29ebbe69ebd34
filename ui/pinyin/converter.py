"""Turns typed letters into the Chinese that they may stand for, likeliest first."""

from typing import TYPE_CHECKING

from system.ordering import ascending
from ui.pinyin import dictionary

if TYPE_CHECKING:
    from ui.pinyin.dictionary import Sound

    Readings = tuple[int, ...]
    Piece = tuple[int, Sound, int]  # Where its letters end, what they stand for, and the cost.
    Word = tuple[int, int, Readings]  # Where its letters end, its cost, and its readings.

_LONGEST_SYLLABLE = 6
_GUESS_COST = 14  # Of a syllable that is not spelt out.
_ALL, _FEW = 255, 3  # Of a syllable's characters: if it is the only one, and if not.
_NO_WAY = 1000
_MAX_KEPT = 200


class Converter:
    """Each key changes only the end of the letters, so it keeps what it has looked up."""

    def __init__(self) -> None:
        self._sounds: dict[str, tuple[Sound | None, Sound | None]] = {}
        self._found: dict[tuple[Sound, Sound | None], list[tuple[int, Readings]]] = {}

    def candidates(self, letters: str) -> list[tuple[Readings, int]]:
        """Each with the number of letters that it uses: all of them first, then the first word."""
        if len(self._found) + len(self._sounds) > _MAX_KEPT:
            self._sounds, self._found = {}, {}
        pieces = self._split(letters)
        if not pieces:
            return []
        words = {start: self._words_at(start, pieces) for start in pieces}
        ranked = ascending([(-end, cost, readings) for end, cost, readings in words[0]])
        sentence = _likeliest(words, len(letters))
        others = [(readings, -end) for end, _, readings in ranked if readings != sentence]
        return [(sentence, len(letters))] + others

    def _split(self, letters: str) -> dict[int, list[Piece]]:
        """The syllables that may start at each place, on the ways that guess the fewest."""
        size = len(letters)
        guesses = [_NO_WAY] * size + [0]
        kept: list[list[Piece]] = [[]] * size
        for start in range(size - 1, -1, -1):
            pieces, is_guessed = self._pieces(letters, start)
            fewest = min([guesses[piece[0]] for piece in pieces] + [_NO_WAY])
            if fewest < _NO_WAY:
                guesses[start] = fewest + is_guessed
                kept[start] = [piece for piece in pieces if guesses[piece[0]] == fewest]
        reached = {0: kept[0]} if size and kept[0] else {}
        for start in range(size):
            for end, _, _ in reached.get(start, ()):
                if end < size:
                    reached[end] = kept[end]
        return reached

    def _pieces(self, letters: str, start: int) -> tuple[list[Piece], bool]:
        """Whole syllables; or else, as a guess, an initial or the unfinished last one."""
        spelt: list[Piece] = []
        guessed: list[Piece] = []
        for end in range(start + 1, min(len(letters), start + _LONGEST_SYLLABLE) + 1):
            part = letters[start:end]
            if part not in self._sounds:
                self._sounds[part] = dictionary.sounds(part)
            whole, longer = self._sounds[part]
            if whole:
                spelt.append((end, whole, 0))
            if not (whole or longer):
                break
            if longer and end == len(letters):
                (spelt if spelt else guessed).append((end, longer, _GUESS_COST))
            elif longer and part[1:] in ("", "h"):
                guessed.append((end, longer, _GUESS_COST))
        return spelt or guessed, not spelt

    def _words_at(self, start: int, pieces: dict[int, list[Piece]]) -> list[Word]:
        """Only the first place needs more than the likeliest character."""
        words: list[Word] = []
        for middle, first, extra in pieces[start]:
            if start:
                singles = self._look_up(first, None)
            else:
                singles = dictionary.characters(first, _FEW if len(first.syllables) > 1 else _ALL)
            words += [(middle, cost + extra, readings) for cost, readings in singles]
            for end, second, more in pieces.get(middle, ()):
                for cost, readings in self._look_up(first, second):
                    _follow((end, cost + extra + more, readings), 2, pieces, words)
        return words

    def _look_up(self, first: Sound, second: Sound | None) -> list[tuple[int, Readings]]:
        key = first, second
        if key not in self._found:
            if second:
                self._found[key] = dictionary.words(first, second)
            else:
                self._found[key] = [min(dictionary.characters(first, 1))]
        return self._found[key]


def _follow(word: Word, matched: int, pieces: dict[int, list[Piece]], words: list[Word]) -> None:
    """Adds it to `words`, if the letters go on as its further readings do."""
    at, cost, readings = word
    if matched == len(readings):
        words.append(word)
        return
    for end, sound, extra in pieces.get(at, ()):
        if sound.low <= readings[matched] < sound.high:
            _follow((end, cost + extra, readings), matched + 1, pieces, words)


def _likeliest(words: dict[int, list[Word]], size: int) -> Readings:
    best: dict[int, tuple[int, Readings]] = {0: (0, ())}
    for start in range(size):
        for end, cost, readings in words.get(start, ()):
            cost += best[start][0]
            if end not in best or cost < best[end][0]:
                best[end] = cost, best[start][1] + readings
    return best[size][1]
