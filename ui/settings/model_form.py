"""The form for one model: its key, its name and its address."""

from typing import TYPE_CHECKING, Callable

from agent.providers.profiles import GENERIC, Profile
from agent.providers.roster import Entry, Roster, entry_from
from agent.providers.service import ModelService
from system import keys
from system.errors import Failure
from system.net import parse_url
from ui import frames, widgets
from ui.field import MOVED_HINT, SAVED_HINT, TextField
from ui.settings import model_list
from ui.settings.store import save

if TYPE_CHECKING:
    from ui.page import Page
    from ui.parts import ScreenParts

_IN_SETTINGS = "use Settings > Configure from computer"
_KEY_STAYS = "The saved key is for {} only. Enter it again, or save once more to go without."


def build(
    page: Page,
    parts: ScreenParts,
    profile: Profile,
    edited: Entry | None,
    on_use: Callable[[], object],
) -> None:
    _Form(page, parts, profile, edited, on_use)


class _Form:
    """Changes `edited`, or else adds a model. `on_use` follows a new one's being put to use."""

    def __init__(
        self,
        page: Page,
        parts: ScreenParts,
        profile: Profile,
        edited: Entry | None,
        on_use: Callable[[], object],
    ) -> None:
        self._page = page
        self._parts = parts
        self._profile = profile
        self._edited = edited
        self._on_use = on_use
        self._roster = roster = Roster(parts.settings)
        self._warned_of = ""  # The origin that the owner has been told has no key.
        self._body = body = page.layout(profile.label)
        self._key = self._field("API key", "", "", 2048, is_secret=True)
        self._model = self._field("Model", "Model name", (edited or profile).model, 200)
        widgets.button(body, "Choose from the service's list", self._list_models, "secondary")
        address = edited.address if edited else profile.base_url
        self._address = self._field("Address", "https://…", address, 512, self._show_key_hint)
        self._at_fault = self._key
        self._show_key_hint()
        if not profile.needs_key:
            widgets.caption(body, "Use the address that the server has on your network.")
        if page.shell.sections(frames.FIRST_RUN):
            is_first_run = page.shell.app.name == "setup"
            way = "go back, and set up from a phone" if is_first_run else _IN_SETTINGS
            widgets.caption(body, f"A long key is easier to paste: {way}.")
        footer = page.footer()
        if edited and edited.name != (roster.in_use or edited).name:
            widgets.button(footer, "Remove", self._confirm_removal, "secondary", flex_grow=1)
        elif not edited and roster.in_use:
            widgets.button(footer, "Save as fallback", self._keep_spare, "secondary", flex_grow=1)
        widgets.button(footer, "Save", self._submit, flex_grow=1)

    def _field(
        self,
        title: str,
        hint: str,
        text: str,
        size: int,
        on_change: Callable[[], object] | None = None,
        is_secret: bool = False,
    ) -> TextField:
        widgets.caption(self._body, title)
        return TextField(
            self._page,
            self._body,
            hint,
            text=text,
            max_chars=size,
            is_secret=is_secret,
            enter="Save",
            on_enter=self._submit,
            on_change=on_change,
        )

    def _saved_key(self) -> str:
        """A key never follows the owner to another scheme, host or port."""
        return self._roster.key_for(self._address.text, (self._edited or self._profile).model)

    def _show_key_hint(self) -> None:
        if self._saved_key():
            self._key.set_hint(SAVED_HINT)
        elif self._edited and self._edited.key:
            self._key.set_hint(MOVED_HINT)
        else:
            self._key.set_hint("Required" if self._profile.needs_key else "Optional")

    def _typed(self) -> Entry:
        """Raises Failure, and leaves the field that it is about in `_at_fault`."""
        profile, edited = self._profile, self._edited
        address, key = self._address.text.strip().rstrip("/"), self._key.text.strip()
        for field, setting, label in (
            (self._key, keys.LLM_API_KEY, "The API key"),
            (self._model, keys.LLM_MODEL, "The model's name"),
            (self._address, keys.LLM_BASE_URL, "The address"),
        ):
            self._at_fault = field
            setting.checked(field.text, label)
        parse_url(address)  # An empty one would stand for the preset's.
        entry = entry_from(
            {
                "base_url": address,
                "model": self._model.text,
                "provider": "" if profile is GENERIC else profile.name,
                "api_key": key or self._saved_key(),
            }
        )
        if edited and edited.name == entry.name:
            entry.fields["context_tokens"] = edited.fields["context_tokens"]
        self._at_fault = self._key
        if not entry.key and (entry.lacks_key or (profile.needs_key and not edited)):
            raise Failure("bad_value", f"{entry.label} needs an API key.")
        return entry

    def _list_models(self) -> None:
        page = self._page
        try:
            entry = self._typed()
            service = ModelService(entry.address, entry.fields["provider"], "", entry.key)
        except Failure as error:
            self._at_fault.refuse(str(error))
            return

        def choose(name: str) -> None:
            self._model.text = name

        page.shell.banners.clear(page)
        page.push(model_list.build, self._parts.model, service, self._model.text.strip(), choose)

    def _submit(self) -> None:
        if self._store(is_fallback=False) and not self._edited:
            self._on_use()

    def _keep_spare(self) -> None:
        self._store(is_fallback=True)

    def _store(self, is_fallback: bool) -> bool:
        roster, edited = Roster(self._parts.settings), self._edited
        try:
            entry = self._typed()
            self._at_fault = self._model
            if not self._model.text.strip():
                raise Failure("bad_value", "Type the model's name.")
            if edited and edited.key and not entry.key and self._warned_of != entry.origin:
                self._warned_of, self._at_fault = entry.origin, self._key
                raise Failure("bad_value", _KEY_STAYS.format(edited.origin))
            roster.put(entry, roster.named(edited.name) if edited else None)
            if is_fallback and entry is roster.in_use:
                raise Failure("bad_value", "That model is in use. Its fallback must be another.")
        except Failure as error:
            self._at_fault.refuse(str(error))
            return False
        if is_fallback:
            roster.fallback = entry
        elif not edited:
            roster.use(entry)
        return self._save(roster)

    def _confirm_removal(self) -> None:
        text = "Its key is erased, unless another model uses it."
        self._page.shell.dialog.confirm("Remove this model?", text, "Keep", "Remove", self._remove)

    def _remove(self) -> None:
        roster = Roster(self._parts.settings)
        try:
            roster.remove(roster.named(self._edited.name if self._edited else ""))
        except Failure as error:
            self._page.complain(str(error))
        else:
            self._save(roster)

    def _save(self, roster: Roster) -> bool:
        is_saved = save(self._page, self._parts.settings, **roster.changes())
        if is_saved:
            self._page.close()
        return is_saved
