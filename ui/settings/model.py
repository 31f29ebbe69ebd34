"""The Model page: the service that answers, its key and its model."""

from typing import TYPE_CHECKING

from agent.providers.errors import ModelError
from agent.providers.profiles import GENERIC, PRESETS, Profile, profile_for
from agent.providers.service import ModelService
from system import keys
from system.net import NetError, parse_url
from ui import icons, widgets
from ui.field import TextField
from ui.settings import model_list
from ui.settings.store import save

if TYPE_CHECKING:
    from ui.page import Page
    from ui.parts import ScreenParts


def summary(parts: ScreenParts) -> str:
    return parts.settings[keys.LLM_MODEL] if parts.model.is_configured else "Not set"


def build(page: "Page", parts: ScreenParts) -> None:
    body = page.layout("Model")
    widgets.caption(body, "Which service should answer?")
    settings = parts.settings
    address = settings[keys.LLM_BASE_URL]
    in_use = profile_for(address, settings[keys.LLM_PROVIDER]) if address else None
    for profile in PRESETS + (GENERIC,):
        open_form = page.opener(_form, parts, profile, profile is in_use, page)
        mark = icons.CHECK if profile is in_use else icons.FORWARD
        widgets.list_row(body, profile.label, open_form, mark=mark)


def _form(
    page: "Page", parts: ScreenParts, profile: Profile, is_in_use: bool, services: "Page"
) -> None:
    body = page.layout(profile.label)
    settings = parts.settings
    stored_address = settings[keys.LLM_BASE_URL]
    stored_key = settings[keys.LLM_API_KEY] if is_in_use else ""
    provider = "" if profile is GENERIC else profile.name

    def typed() -> tuple[str, str, bool]:
        base_url = address.text.strip().rstrip("/")
        is_same_address = base_url == stored_address.rstrip("/")
        # A saved key never follows the owner to another address.
        api_key = key.text.strip() or (stored_key if is_same_address else "")
        return base_url, api_key, is_same_address

    def list_models() -> None:
        base_url, api_key, _ = typed()
        if problem := _problem(profile, base_url, api_key):
            page.complain(problem)
            return
        try:
            service = ModelService(base_url, provider, "", api_key)
        except ModelError as error:
            page.complain(str(error))
        else:
            page.shell.banners.clear(page)
            page.push(model_list.build, parts.model, service, model.text.strip(), choose)

    def choose(name: str) -> None:
        model.text = name

    def submit() -> None:
        base_url, api_key, is_same_address = typed()
        problem = _problem(profile, base_url, api_key)
        if problem or not model.text.strip():
            page.complain(problem or "Type the model's name.")
            return
        values: dict[str, object] = {"llm_base_url": base_url, "llm_api_key": api_key}
        values |= {"llm_model": model.text, "llm_provider": provider}
        if not is_same_address or model.text != settings[keys.LLM_MODEL]:
            values["llm_context_tokens"] = 0
        if save(page, settings, **values):
            services.close()

    def field(
        title: str, placeholder: str, text: str = "", size: int = 512, is_secret: bool = False
    ) -> TextField:
        widgets.caption(body, title)
        return TextField(
            page,
            body,
            placeholder,
            text=text,
            max_chars=size,
            is_secret=is_secret,
            enter="Save",
            on_enter=submit,
        )

    hint = "Saved. Type to replace it" if stored_key else "Required"
    hint = hint if stored_key or profile.needs_key else "Optional"
    key = field("API key", hint, size=2048, is_secret=True)
    name = settings[keys.LLM_MODEL] if is_in_use else profile.model
    model = field("Model", "Model name", name, 200)
    widgets.button(body, "Choose from the service's list", list_models, "secondary")
    address = field("Address", "https://…", stored_address if is_in_use else profile.base_url)
    if not profile.needs_key:
        widgets.caption(body, "Use the address that the server has on your network.")
    widgets.caption(body, "A long key is easier from a computer: plug in USB, run tabclaw setup.")
    widgets.button(page.footer(), "Save", submit)


def _problem(profile: Profile, base_url: str, api_key: str) -> str:
    try:
        parse_url(base_url)
    except NetError as error:
        return str(error)
    if profile.needs_key and not api_key:
        return f"{profile.label} needs an API key."
    return ""
