"""The settings of web search, which safe mode reads too."""

from system.setting import Server, Setting, address, choice, text, whole

MAX_RESULTS = 10


def _provider(value: object) -> str:
    chosen = choice("off", "brave", "tavily", "searxng")(value or "off")
    return "" if chosen == "off" else chosen


PROVIDER = Setting("search_provider", "", _provider, is_private=True)
BASE_URL = Setting("search_base_url", "", address, is_private=True)  # Empty for the provider's own.
API_KEY = Setting("search_api_key", "", text(512), is_secret=True)
SEARCH = Server("web search", BASE_URL, API_KEY, PROVIDER)
COUNT = Setting("search_count", 5, whole(1, MAX_RESULTS))  # Unless the model asks for another.
