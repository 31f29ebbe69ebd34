"""English words that say nothing, and the stem that a word's forms share."""

# By first letter. MicroPython fills a set to the brim, so a miss there would try every word.
_STOP_WORDS = {
    "a": " a about above after again against all also am an and any are as at ",
    "b": " be because been before being below between both but by ",
    "c": " can could ",
    "d": " d did didn do does doesn doing don done down during ",
    "e": " each else ever ",
    "f": " few for from further ",
    "h": " had hadn has hasn have haven having he hello her here hers herself hey hi him "
         "himself his how ",
    "i": " i if in into is isn it its itself ",
    "j": " just ",
    "l": " ll ",
    "m": " m may me might more most much must my myself ",
    "n": " no nor not now ",
    "o": " of off oh ok okay on once only or other our ours ourselves out over own ",
    "p": " please ",
    "r": " re ",
    "s": " s same shall she should shouldn so some such ",
    "t": " t than thank thanks that the their theirs them themselves then there these they "
         "this those through to too ",
    "u": " under until up us ",
    "v": " ve very ",
    "w": " was wasn we were weren what when where which while who whom whose why will with "
         "would wouldn ",
    "y": " yeah yes you your yours yourself ",
}  # fmt: skip

# Each base form, then the forms that no rule of spelling leads back to it.
_FORMS = (
    ("become", "became"), ("begin", "began", "begun"), ("break", "broke", "broken"),
    ("bring", "brought"), ("build", "built"), ("buy", "bought"), ("catch", "caught"),
    ("child", "children"), ("choose", "chose", "chosen"), ("come", "came"),
    ("draw", "drew", "drawn"), ("drink", "drank", "drunk"), ("drive", "drove", "driven"),
    ("eat", "ate", "eaten"), ("fall", "fell", "fallen"), ("feed", "fed"), ("feel", "felt"),
    ("fight", "fought"), ("find", "found"), ("fly", "flew", "flown"), ("foot", "feet"),
    ("forget", "forgot", "forgotten"), ("get", "got", "gotten"), ("give", "gave", "given"),
    ("go", "went", "gone", "goes", "going"), ("grow", "grew", "grown"), ("hear", "heard"),
    ("hide", "hid", "hidden"), ("hold", "held"), ("keep", "kept"), ("know", "knew", "known"),
    ("lead", "led"), ("leave", "left"), ("lend", "lent"), ("lose", "lost"), ("make", "made"),
    ("man", "men"), ("mean", "meant"), ("meet", "met"), ("mouse", "mice"), ("pay", "paid"),
    ("person", "people"), ("ride", "rode", "ridden"), ("run", "ran"), ("say", "said"),
    ("see", "saw", "seen"), ("seek", "sought"), ("sell", "sold"), ("send", "sent"),
    ("shoot", "shot"), ("show", "shown"), ("sing", "sang", "sung"), ("sit", "sat"),
    ("sleep", "slept"), ("speak", "spoke", "spoken"), ("spend", "spent"), ("stand", "stood"),
    ("steal", "stole", "stolen"), ("swim", "swam"), ("take", "took", "taken"), ("teach", "taught"),
    ("tell", "told"), ("think", "thought"), ("throw", "threw", "thrown"), ("tooth", "teeth"),
    ("understand", "understood"), ("wake", "woke"), ("wear", "wore", "worn"), ("win", "won"),
    ("woman", "women"), ("write", "wrote", "written"),
)  # fmt: skip
_BASES = {form: forms[0] for forms in _FORMS for form in forms}

_ENDINGS = ("ation", "ment", "ness", "ship", "ful", "ity", "ion", "ive", "ous", "ist", "al", "er")
_MIN_ROOT_LETTERS = 4


def is_stop_word(word: str) -> bool:
    return " " + word + " " in _STOP_WORDS.get(word[0], "")


def stem(word: str) -> str:
    """A light stemmer after Porter's. The result need not be a word."""
    word = _BASES.get(word) or _uninflected(word)
    if word.endswith("ly") and len(word) > _MIN_ROOT_LETTERS + 2:
        word = word[:-2]
    for ending in _ENDINGS if word.endswith(_ENDINGS) else ():
        if word.endswith(ending) and len(word) - len(ending) >= _MIN_ROOT_LETTERS:
            word = word[: -len(ending)]
            break
    if len(word) < 4:
        return word
    if word.endswith("e"):
        word = word if _is_short(word[:-1]) else word[:-1]
    elif word.endswith("y"):
        word = word[:-1] + "i"
    if word.endswith("at") and len(word) > _MIN_ROOT_LETTERS + 1:  # As -ation went.
        return word[:-2]
    return word[:-1] if word[-1] == word[-2] and len(word) > 3 else word


def _uninflected(word: str) -> str:
    if len(word) > 4 and word[-3:] in ("ies", "ied"):
        return word[:-3] + "y"
    if len(word) > 3 and word[-1] == "s" and word[-2] not in "su":
        word = word[:-1]
    if word.endswith("ing"):
        root = word[:-3]
    elif word.endswith("ed") and not word.endswith("eed"):
        root = word[:-2]
    else:
        return word
    if len(root) < 3 or not any(vowel in root for vowel in "aeiouy"):
        return word
    return root + "e" if _is_short(root) else root


def _is_short(root: str) -> bool:
    """Whether a final e makes it another word: car and care, hop and hope."""
    return (
        len(root) == 3
        and root[0] not in "aeiou"
        and root[1] in "aeiou"
        and root[2] not in "aeiouwxy"
    )
