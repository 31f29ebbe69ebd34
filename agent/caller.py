"""Who asks, and through what. Every turn, tool call and command has one, and guards go by it."""

CABLE = "cable"  # The owner on USB. The cable is their consent, so nothing is asked.
OWNER = "owner"  # The owner anywhere else.
CLIENT = "client"  # A desktop agent that the owner has paired.
JOB = "job"  # Work that the owner has scheduled.
APP = "app"
GUEST = "guest"  # A paired person who is not the owner, or a job of theirs.

_RANKS = (GUEST, APP, JOB, CLIENT, OWNER, CABLE)
DEVICE = "device"


class Caller:
    """Who asks.

    `origin` is DEVICE, "usb", a channel's name, "schedule", "subagent" or "app:NAME".
    `grants` marks a caller whom nobody watches: it is never asked about, and may do what they
    cover. `person_id` and `name` are those of a paired person. One who `is_overheard` asks where
    others read the reply, such as a group chat. `job_id` is that of the job whose run this is.
    """

    def __init__(
        self,
        role: str,
        origin: str,
        grants: list[str] | None = None,
        person_id: int = 0,
        name: str = "",
        is_overheard: bool = False,
        job_id: int = 0,
    ) -> None:
        self.role = role
        self.origin = origin
        self.grants = grants
        self.person_id = person_id
        self.name = name
        self.is_overheard = is_overheard
        self.job_id = job_id

    @property
    def sees_private(self) -> bool:
        """If not, it gets only the tools and hooks that say that they are for guests."""
        return self.role != GUEST and not self.is_overheard

    def is_at_least(self, role: str) -> bool:
        return _RANKS.index(self.role) >= _RANKS.index(role)

    def through(self, origin: str) -> "Caller":
        """The same asker with the same rights, by another way."""
        caller = self.copy()
        caller.origin = origin
        return caller

    def overheard(self) -> "Caller":
        """The same asker, where others read the reply."""
        caller = self.copy()
        caller.is_overheard = True
        return caller

    def copy(self) -> "Caller":
        return Caller(**self.__dict__)


AT_DEVICE = Caller(OWNER, DEVICE)
ON_CABLE = Caller(CABLE, "usb")
