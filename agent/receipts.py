"""What a turn really did, in words that the firmware writes from tool results.

Nothing here reads what the model says, so it holds in every language.
"""

from typing import TYPE_CHECKING

from system import keylike, text

if TYPE_CHECKING:
    from memory.messages import Message, ReceiptFacts

DONE = "done"
LATER = "later"  # Something will happen after the turn, such as a reminder.
WARNING = "warning"  # It was done, and may not work.

MAX_RECEIPTS = 16
MAX_TEXT_BYTES = 240
MAX_QUOTED_BYTES = 100
NOTHING = "Nothing was changed or scheduled"
NO_JOB = "Nothing was scheduled on the device"
UNSURE = "A step failed, and may have had an effect. Nothing was scheduled"


class Receipt:
    """One thing that was done. It takes the place of an earlier one `about` the same thing."""

    def __init__(self, words: str, kind: str = DONE, about: str = "", app: str = "") -> None:
        self.text = text.one_line(words, MAX_TEXT_BYTES)
        self.kind = kind
        self.about = about
        self.app = app  # What its Open button opens.


def quoted(words: str) -> str:
    """Someone else's words within a receipt, without any key that they hold."""
    line = keylike.masked(text.one_line(words, 4 * MAX_QUOTED_BYTES))
    return f"“{text.clip(line, MAX_QUOTED_BYTES)}”"


class Receipts:
    """One turn's receipts, oldest first. It shares them with the subagents that it waits for."""

    def __init__(self) -> None:
        self.has_failure = False  # Some call was refused, or failed.
        self.unsure_calls = 0  # They act on the world, and began, and did not succeed.
        self.has_caveat = True  # Not where the reply is the firmware's own, or a host's.
        self._kept: list[tuple[str, Receipt]] = []
        self._left_out = 0

    def add(self, tool: str, receipt: Receipt) -> None:
        if self.revise(receipt, tool):
            return
        self._kept.append((tool, receipt))
        if len(self._kept) > MAX_RECEIPTS:
            plain = [each for each in self._kept if each[1].kind == DONE and not each[1].app]
            self._kept.remove((plain or self._kept)[-1])
            self._left_out += 1

    def revise(self, receipt: Receipt, tool: str = "") -> bool:
        """False if there is none yet about the same thing."""
        for index, (earlier_tool, earlier) in enumerate(self._kept):
            if receipt.about and earlier.about == receipt.about:
                self._kept[index] = tool or earlier_tool, receipt
                return True
        return False

    def drop(self, about: str) -> None:
        self._kept = [each for each in self._kept if each[1].about != about]

    def take_over(self, other: "Receipts") -> None:
        for tool, receipt in other._kept:
            self.add(tool, receipt)
        self._left_out += other._left_out
        self.unsure_calls += other.unsure_calls

    def listed(self) -> list[ReceiptFacts]:
        listed: list[ReceiptFacts] = []
        for tool, receipt in self._kept:
            listed.append({"tool": tool, "text": receipt.text, "kind": receipt.kind})
            if receipt.app:
                listed[-1]["app"] = receipt.app
        if self._left_out:
            listed.append({"tool": "", "text": f"And {self._left_out} more", "kind": DONE})
        return listed

    @property
    def caveat(self) -> str:
        """What the turn did not do. It shows an empty promise for what it is."""
        if not self.has_caveat or any(receipt.kind == LATER for _, receipt in self._kept):
            return ""
        return UNSURE if self.unsure_calls else NO_JOB if self._kept else NOTHING

    def describe(self) -> Message:
        """The members that the turn's last record gains."""
        return {"receipts": self.listed(), "caveat": self.caveat}
