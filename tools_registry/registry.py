"""All tools, in groups. Every call passes through here, to be checked, approved and bounded."""

from typing import TYPE_CHECKING, Callable, Container

from agent.caller import AT_DEVICE, CABLE
from agent.hooks import Call
from agent.receipts import Receipt
from agent.turn import Turn
from system import jsontext, keys, log, text
from system.errors import Failure, explain
from tools_registry import schema
from tools_registry.arguments import checked, free_text, from_model
from tools_registry.tool import DESTRUCTIVE, READ, Action, Group, Tool, ToolError

if TYPE_CHECKING:
    from agent.caller import Caller
    from agent.hooks import Hooks
    from agent.messages import ToolSpec
    from memory.conversation import Conversation
    from system.settings import Settings
    from system.shapes import JsonIn, JsonOut
    from tools_registry.approvals import Approvals

MAX_RESULT_BYTES = 10 * 1024
LOADER = "load_tools"
_CLOSED = (
    "denied: there is no such tool where others read the reply. "
    "The owner can ask in a chat of their own."
)
_CUT = " [cut: the result was too long]"


class Registry:
    """The tools that features have added, and the one path by which any of them runs."""

    def __init__(self, hooks: Hooks, approvals: Approvals, settings: Settings) -> None:
        self._hooks = hooks
        self._approvals = approvals
        self._settings = settings
        self._core: list[Tool] = []
        self._groups: dict[str, Group] = {}
        self._postponed: dict[str, Callable[[], Group]] = {}
        self._tools: dict[str, Tool] = {}
        self._group_of: dict[str, str] = {}
        self._loader: tuple[list[Group], Tool] | None = None  # With the groups that it lists.

    @property
    def switched_off(self) -> list[str]:
        """The groups that only the cable may call."""
        return self._settings[keys.TOOL_GROUPS_OFF].split()

    def switch(self, group: str, is_on: bool) -> None:
        others = [other for other in self.switched_off if other != group]
        self._settings.set(keys.TOOL_GROUPS_OFF.key, " ".join(others + [group] * (not is_on)))

    def is_service_off(self, service: str) -> bool:
        """Whether a group that is switched off takes this service of `claw` with it."""
        off = self.switched_off
        return any(service in group.services for group in self.groups() if group.name in off)

    def add_core(self, tool: Tool) -> None:
        """Adds a tool that is always offered, and so takes room in every request."""
        self._core.append(tool)
        self._tools[tool.name] = tool

    def add_group(self, group: Group) -> None:
        """Takes the place of any group with the same name."""
        self.remove_group(group.name)
        self._groups[group.name] = group
        for tool in group.tools:
            self.add_unlisted(group.name, tool)

    def add_group_when_needed(self, name: str, make: Callable[[], Group]) -> None:
        """`make` imports the tools. That waits while the group is off and nobody asks about it."""
        if name in self.switched_off:
            self._postponed[name] = make
        else:
            self.add_group(make())

    def add_to_group(self, name: str, make: Callable[[], Tool]) -> None:
        """For a feature that builds on the one whose group it is."""
        make_group = self._postponed.pop(name, lambda: self._groups[name])

        def with_tool() -> Group:
            group = make_group()
            group.tools.append(make())
            return group

        self.add_group_when_needed(name, with_tool)

    def add_unlisted(self, group: str, tool: Tool) -> None:
        """Adds a tool that can be called while its group is on, and is not offered to a model."""
        self._tools[tool.name] = tool
        self._group_of[tool.name] = group

    def remove_group(self, name: str) -> None:
        if self._groups.pop(name, None):
            for tool in [tool for tool, group in self._group_of.items() if group == name]:
                del self._tools[tool], self._group_of[tool]

    def names(self) -> list[str]:
        self._add_postponed()
        return sorted(list(self._tools) + [LOADER] * bool(self._groups))

    def groups(self) -> list[Group]:
        self._add_postponed()
        return [self._groups[name] for name in sorted(self._groups)]

    def specs(self) -> list[ToolSpec]:
        """Every tool that is switched on, for a caller that has no need to load groups."""
        grouped = [tool for group in self._groups_on() for tool in group.tools]
        return [tool.spec for tool in self._core + grouped]

    def offered(self, conversation: Conversation, caller: Caller) -> list[ToolSpec]:
        """Groups follow in the order of loading, so that the list only ever grows at its end."""
        on = {group.name: group for group in self._groups_on(caller)}
        tools = _open_to(caller, self._core) + ([self._find(LOADER, caller)] if on else [])
        for name in conversation.listed("groups"):
            tools += _open_to(caller, on[name].tools) if name in on else ()
        return [tool.spec for tool in tools]

    def load(self, group: str, conversation: Conversation) -> None:
        loaded = conversation.listed("groups")
        if group not in loaded:
            conversation.update(groups=loaded + [group])

    def is_unfetched(self, name: str) -> bool:
        group = self._groups.get(name)
        return bool(group and group.fetch and not group.tools and name not in self.switched_off)

    async def fetch(self, name: str) -> list[Tool]:
        """The group's tools, got afresh if they come from elsewhere."""
        group = self._groups[name]
        if not group.fetch:
            return group.tools
        tools = await group.fetch()
        if name in self._groups and self._groups[name].fetch is group.fetch:
            self.add_group(Group(name, group.summary, tools, group.fetch))
        return tools

    def group_of(self, name: str) -> str:
        """Empty for a tool that is always offered."""
        return self._group_of.get(name, "")

    def require(self, name: str, caller: Caller = AT_DEVICE) -> Tool:
        """The tool, if this caller may call it at all."""
        tool = self._find(name, caller)
        group = self.group_of(name)
        if group and caller.role != CABLE and group in self.switched_off:
            raise ToolError(f"switched_off: the owner has switched {name} off. Tell the user.")
        return tool

    def assess(self, name: str, arguments: object, caller: Caller = AT_DEVICE) -> Action:
        """What a call would do, without making it."""
        tool = self.require(name, caller)
        return _assessed(tool, checked(tool, arguments))

    async def call(
        self, caller: Caller, name: str, arguments: object, session_id: int = 0
    ) -> JsonOut:
        """The result of a call that no model reads. Raises ToolError.

        `session_id` names the conversation on whose behalf it is made, if there is one.
        """
        turn = Turn.detached(caller, session_id)
        call = await self._run(turn, name, lambda tool: checked(tool, arguments))
        if call.error is not None:
            raise ToolError(call.error)
        return call.result

    async def call_in_turn(self, turn: Turn, name: str, arguments: str) -> tuple[bool, str]:
        """Whether a call that a model wrote succeeded, and its result or error as it reads them."""
        call = await self._run(turn, name, lambda tool: from_model(tool, arguments))
        try:
            content = call.error or jsontext.dumps(call.result)
        except Exception as error:
            return False, explain(error, name).coded
        return call.error is None, text.clip(content, MAX_RESULT_BYTES, _CUT)

    async def _run(self, turn: Turn, name: str, read: Callable[[Tool], JsonIn]) -> Call:
        """Every guard stands here. The cable is the owner's own hand, so it is only audited."""
        call, is_guarded, has_run = Call(name), turn.caller.role != CABLE, False
        try:
            if turn.caller.sees_private:
                await self._fetch_for(name)
            tool = self.require(name, turn.caller)
            if group := self.group_of(name):
                self.load(group, turn.conversation)
            call.arguments = read(tool)
            if is_guarded:
                await self._hooks.intercept("before_tool", turn, call)
                call.arguments = checked(tool, call.arguments)
            action = _assessed(tool, call.arguments)
            if action.risk != READ:
                turn.save()  # After a power cut, the model must know that this may have been done.
            if is_guarded:
                await self._hooks.intercept("approve", turn, call)
            await self._approvals.authorise(turn, name, action)
            if action.source:  # Beforehand, as an error may quote it too.
                turn.outside.note(action.source)
            has_run, turn.allowed = True, action
            await _run_with_receipt(tool, call, action, turn)
        except Exception as error:
            turn.receipts.has_failure = True
            call.error = explain(error, name).coded
        if is_guarded and has_run:
            await self._hooks.observe("after_tool", turn, call)
        return call

    async def _fetch_for(self, name: str) -> None:
        for group in list(self._groups) if name not in self._tools else ():
            if name.startswith(group + "_") and self.is_unfetched(group):
                await self.fetch(group)

    def _add_postponed(self, but: Container[str] = ()) -> None:
        for name in [name for name in self._postponed if name not in but]:
            self.add_group(self._postponed[name]())
            del self._postponed[name]

    def _find(self, name: str, caller: Caller) -> Tool:
        if name == LOADER and (self._groups or self._postponed):
            groups = self._groups_on(caller)
            if not self._loader or self._loader[0] != groups:
                self._loader = groups, self._make_loader(groups)
            return self._loader[1]
        if name not in self._tools:
            self._add_postponed()
        if found := _open_to(caller, [self._tools[name]] if name in self._tools else []):
            return found[0]
        if not caller.sees_private:  # Even the names of the owner's tools are private.
            raise ToolError(_CLOSED)
        raise ToolError("unknown_tool: the tools are " + ", ".join(self.names()) + ".")

    def _groups_on(self, caller: Caller = AT_DEVICE) -> list[Group]:
        off = self.switched_off
        self._add_postponed(but=off)
        on = [self._groups[name] for name in sorted(self._groups) if name not in off]
        return [group for group in on if caller.sees_private or _open_to(caller, group.tools)]

    def _make_loader(self, groups: list[Group]) -> Tool:
        async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
            tools = await self.fetch(arguments["group"])
            self.load(arguments["group"], turn.conversation)
            if self._groups[arguments["group"]].fetch:  # Its descriptions come from elsewhere.
                turn.outside.note("the tools of " + arguments["group"], is_fresh=False)
            return {"loaded": [tool.name for tool in tools]}

        return Tool(
            LOADER,
            "Load more tools, then call them. Groups:"
            + "".join(f"\n{group.name}: {group.summary}" for group in groups),
            schema.record("group", group=schema.choice(*[group.name for group in groups])),
            lambda arguments: Action(READ, "Load the tool group " + arguments["group"]),
            run,
        )


def _open_to(caller: Caller, tools: list[Tool]) -> list[Tool]:
    """The one place that decides what a guest, or anyone who is overheard, can call."""
    return tools if caller.sees_private else [tool.for_guests for tool in tools if tool.for_guests]


async def _run_with_receipt(tool: Tool, call: Call, action: Action, turn: Turn) -> None:
    is_lasting = action.risk == DESTRUCTIVE  # Such a call may fail, or be stopped, half done.
    turn.receipts.unsure_calls += is_lasting
    try:
        call.result = dict(await tool.run(call.arguments, turn))
    except Failure as failure:
        turn.receipts.unsure_calls -= is_lasting and failure.code == "not_found"
        raise
    turn.receipts.unsure_calls -= is_lasting
    if turn.is_detached:
        return
    try:
        receipt = action.receipt(call.result) if callable(action.receipt) else action.receipt
    except Exception as error:  # The call was made all the same, and must not be made again.
        log.exception("a receipt failed for " + call.name, error)
        receipt = "Done: " + action.summary
    if receipt:
        turn.receipts.add(call.name, Receipt(receipt) if isinstance(receipt, str) else receipt)


def _assessed(tool: Tool, arguments: JsonIn) -> Action:
    action = tool.assess(arguments)
    if action.text is None and action.risk != READ:
        action.text = "\n".join(free_text(tool.parameters, arguments))
    return action
