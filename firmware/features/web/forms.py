"""The search service's settings, as a browser fills them in."""

from channels.kind import SECRET, TEXT, URL
from channels.web.form import Form
from firmware.features.web import providers
from firmware.features.web.declared import API_KEY, BASE_URL, PROVIDER

FORMS = (
    Form(
        "search",
        "Web search",
        (PROVIDER.key, "Service (brave, tavily, searxng or off)", TEXT),
        (API_KEY.key, "API key, for Brave or Tavily", SECRET),
        (BASE_URL.key, "Address, for SearXNG", URL),
        complete=providers.changes,
    ),
)
