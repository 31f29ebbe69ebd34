"""Set-up from a phone, in headless Chromium."""

import pytest
from playwright.sync_api import expect

from tests.channels.remote.post_office import TOKEN
from tests.channels.remote.test_browser import code_on, press
from tests.harness.lan import channel
from tests.harness.model_server import fail, say


def address_on(screen):
    code = code_on(screen)
    return next(text for text in screen.texts() if text.startswith("https://")), code


def open_setup(screen):
    screen.open("Settings")
    screen.scroll_to("Configure from computer")
    screen.tap("Configure from computer")
    return address_on(screen)


def unfold(phone, title):
    phone.locator("summary").get_by_text(title, exact=True).click()
    return phone.get_by_label(title, exact=True)


@pytest.fixture
def form(phone, screen):
    phone.goto("#".join(open_setup(screen)))
    expect(phone.get_by_label("Time zone")).to_be_visible()
    return phone


class TestANewDevice:
    @pytest.fixture
    def device(self, boot):
        return boot(fresh=True)

    def test_is_set_up_from_a_phone_which_ends_in_a_chat(self, phone, screen, model):
        screen.tap("Set up from a phone")
        screen.tap("Workshop")
        screen.keys("tabclaw123", "Enter")
        url, code = address_on(screen)
        phone.goto(url.removesuffix("/setup"))  # As someone types it who stops at the address.
        phone.get_by_label("Code").fill(code)
        press(phone, "Continue")
        phone.locator("[name=llm_base_url]").fill(model.url)
        phone.locator("[name=llm_model]").fill("tiny")
        press(phone, "Send to the device")
        screen.wait_for_text("Pair “Chrome on Linux” as yours")
        assert channel(screen.device, "web")["state"] == "off"
        screen.tap("Save")
        screen.tap("Done")
        screen.tap("Not now")

        press(phone, "Start chatting")
        model.script(say("Hello, phone."))
        phone.get_by_label("Message").fill("Hello")
        press(phone, "Send")
        expect(phone.get_by_role("log")).to_contain_text("Hello, phone.")
        assert phone.goto(url).status == 404
        expect(phone.locator("body")).to_contain_text("Set-up is closed. On the device, open")

    def test_offers_the_phone_where_the_key_is_asked_for(self, screen):
        screen.tap("Get started")
        screen.tap("Simulator")
        screen.wait_for_text("Which service")
        screen.tap("Set up from a phone")
        assert address_on(screen)[0].endswith("/setup")


def test_a_wrong_wifi_password_is_said_on_both_and_costs_nothing(form, device, screen):
    wifi = unfold(form, "Wi-Fi")
    wifi.get_by_label("Network").fill("Workshop")
    wifi.get_by_label("Password").fill("not the one")
    form.get_by_label("Time zone").fill("Asia/Tokyo")
    press(form, "Send to the device")
    screen.tap("Save")
    screen.wait_for_text("Workshop refused the password")
    expect(form.get_by_role("alert")).to_contain_text("Workshop refused the password")
    device.wait_for(lambda: device.request("wifi_status")["state"] == "online")
    assert device.request("wifi_status")["ssid"] == "Simulator"
    assert device.request("settings")["values"]["timezone"] == "Asia/Tokyo"

    wifi.get_by_label("Password").fill("tabclaw123")
    press(form, "Send to the device")
    screen.tap("Save")
    expect(form.get_by_role("heading")).to_have_text("Saved")
    assert device.request("wifi_status")["ssid"] == "Workshop"
    screen.tap("Chat on a phone")
    screen.wait_for_text("Scan this")


def test_what_is_typed_outlasts_a_reload_and_the_closing_of_the_page(form, screen):
    form.locator("[name=llm_model]").fill("larger")
    form.locator("[name=llm_api_key]").fill("sk-pasted")
    form.reload()
    expect(form.locator("[name=llm_model]")).to_have_value("larger")
    screen.home()
    press(form, "Send to the device")
    expect(form.get_by_role("alert")).to_contain_text("What you typed is kept")

    form.goto("#".join(open_setup(screen)))
    screen.wait_for_text("Fill in the page")
    expect(form.get_by_role("alert")).to_be_hidden()
    expect(form.locator("[name=llm_api_key]")).to_have_value("sk-pasted")
    press(form, "Send to the device")
    screen.wait_for_text("Model: larger")
    form.reload()
    expect(form.get_by_role("heading")).to_have_text("Now confirm on the device")
    screen.tap("Save")
    expect(form.get_by_role("heading")).to_have_text("Saved")
    assert "sk-pasted" not in form.evaluate("JSON.stringify(sessionStorage)")


@pytest.fixture
def propose(screen, lan):
    lan.token = lan.ok("POST", "/setup/unlock", {"code": open_setup(screen)[1]})["token"]
    return lambda changes: lan.request("POST", "/setup/proposal", changes)


def test_refusals_use_the_words_of_the_form(propose):
    address = "The address must start with http:// or https://."
    refusals = {
        "Model: " + address: {"model": {"llm_base_url": "api.example.com"}},
        "Model: API key must be text on one line.": {"model": {"llm_api_key": "a\nb"}},
        "Model: Enter the model's name.": {
            "model": {"llm_base_url": "http://127.0.0.1:1", "llm_model": ""}
        },
        "Model: DeepSeek needs an API key.": {
            "model": {"llm_base_url": "https://api.deepseek.com"}
        },
        "Another model: Model must be text of at most 200 bytes.": {"models": {"model": "m" * 201}},
        "Wi-Fi: Network must be text of at most 32 bytes.": {"wifi": {"wifi_ssid": "n" * 33}},
        "Text to speech: " + address: {"tts": {"tts_base_url": "kokoro"}},
        "Post 1 needs its Bot token.": {"post1": {"url": "http://127.0.0.1:1"}},
    }
    assert [propose(each).json["detail"] for each in refusals.values()] == list(refusals)


def test_another_path_keeps_the_key_and_the_hidden_query(propose, device, screen, model, office):
    device.configure_model(model.url + "/old?key=hidden")
    values = {"token": TOKEN, "url": office.origin + "/old"}
    device.request("channel_config", name="post1", values=values, enabled=False)
    changes = {"model": {"llm_base_url": model.url}, "post1": {"url": office.origin}}
    assert propose(changes).status == 200
    screen.tap("Save")
    model.script(say("Still here"))
    device.ask("Hello")
    assert model.requests[-1].path.endswith("?key=hidden")
    assert model.requests[-1].headers["authorization"] == "Bearer sk-test-0123456789"
    assert channel(device, "post1")["fields"][0]["is_set"]


def test_pairing_offers_the_web_ui_and_then_shows_its_address(screen):
    screen.open("Settings")
    for target in ("Channels", "Pair", "Me"):
        screen.tap(target)
    code = code_on(screen)
    screen.tap("Turn on the Web UI")
    screen.wait_for_text("https://")
    assert code_on(screen) == code


def test_a_browser_is_told_in_words_that_the_web_ui_is_off(device, lan):
    device.request("channel_config", name="mcp", values={})
    device.request("channel_config", name="web", enabled=False)
    device.wait_for(lambda: lan.request("GET", "/").status == 404)
    assert lan.request("GET", "/").json["err"] == "not_found"
    page = lan.request("GET", "/", headers={"Accept": "text/html"})
    assert page.headers["Content-Type"].startswith("text/html")
    assert b"The Web UI is off" in page.body


def test_settings_from_a_computer_wait_for_a_tap(phone, device, screen, model, office):
    model.api_key = "sk-new-9876543210"
    url, code = open_setup(screen)
    assert screen.findings() == []
    received = []
    phone.on("response", lambda response: received.append(response))
    phone.goto(url)
    phone.get_by_label("Code").fill(f"{(int(code) + 1) % 10**6:06}")
    press(phone, "Continue")
    expect(phone.get_by_role("alert")).to_contain_text("not the code")
    phone.get_by_label("Code").fill(code)
    press(phone, "Continue")
    phone.get_by_label("API key").first.fill(model.api_key)
    for title in ("Post 1", "Text to speech", "Web search"):
        unfold(phone, title)
    phone.get_by_label("Post 1").get_by_label("Bot token").fill(TOKEN)
    phone.get_by_label("Post 1").get_by_label("Server").fill(office.origin)
    for label, value in (("Address", model.url), ("Model", "kokoro"), ("Voice", "af_heart")):
        phone.get_by_label("Text to speech").get_by_label(label).fill(value)
    for label, value in (("Service", "searxng"), ("Address", office.origin)):
        phone.get_by_label("Web search").get_by_label(label).fill(value)
    phone.get_by_label("Time zone").fill("Mars/Olympus")
    press(phone, "Send to the device")
    expect(phone.get_by_role("alert")).to_contain_text("Clock: Time zone must be")
    phone.get_by_label("Time zone").fill("asia/shanghai")
    press(phone, "Send to the device")

    screen.wait_for_text("API key: new")
    summary = "\n".join(screen.texts(all=True))
    assert all(part in summary for part in ("Asia/Shanghai", office.origin, "Voice: af_heart"))
    assert channel(device, "post1")["state"] == "off"
    assert device.request("settings")["values"]["timezone"] == "UTC"
    screen.tap("Save")
    expect(phone.get_by_role("heading")).to_have_text("Saved")
    assert device.request("speech_config")["tts"]["voice"] == "af_heart"
    assert device.request("search_config")["provider"] == "searxng"
    office.wait_until_read()
    model.script(say("The new key works"))
    assert device.ask("Hello")["last_reply"] == "The new key works"
    seen = "".join(each.text() for each in received if "/setup/" in each.url) + str(device.log)
    assert all(secret not in seen for secret in (model.api_key, "sk-test-0123456789", TOKEN))
    screen.tap("Done")
    device.wait_for(lambda: device.request("channels")["lan"] is None)


def test_a_fallback_is_added_from_a_computer(phone, device, screen, model, model_server):
    spare = model_server(api_key="sk-spare")
    url, code = open_setup(screen)
    phone.goto(url)
    phone.get_by_label("Code").fill(code)
    press(phone, "Continue")
    for address, hint in (("http://127.0.0.1:9", "Enter it again"), (model.url, "Saved")):
        phone.get_by_label("Address").first.fill(address)
        assert phone.get_by_label("API key").first.get_attribute("placeholder").startswith(hint)
    section = unfold(phone, "Another model")
    for name, value in (("base_url", spare.url), ("model", "small"), ("api_key", "sk-spare")):
        section.locator(f"[name={name}]").fill(value)
    section.get_by_label("Fall back on").select_option(label="The one entered here")
    press(phone, "Send to the device")
    screen.wait_for_text("Fall back on: small@")
    screen.tap("Save")
    expect(phone.get_by_role("heading")).to_have_text("Saved")
    model.script(fail("credit"))
    spare.script(say("Here."))
    assert device.ask("Hello")["answered_by"]["fallback"]


def test_the_set_up_page_locks_and_forgets(device, screen, lan):
    def unlock(code):
        return lan.request("POST", "/setup/unlock", {"code": code})

    def propose(changes):
        return lan.request("POST", "/setup/proposal", changes)

    _, code = open_setup(screen)
    for _ in range(5):
        unlock(f"{(int(code) + 1) % 10**6:06}")
    assert unlock(code).json["err"] == "locked"
    screen.tap("Start again")
    code = code_on(screen)
    moved = {"model": {"llm_base_url": "http://127.0.0.1:1/v1"}, "browser": {"name": "Mine"}}
    assert propose(moved).status == 401
    lan.token = unlock(code).json["token"]
    assert unlock(code).json["err"] == "used"
    assert propose({"model": {"autonomy": "full"}}).status == 400
    assert propose({"model": {"llm_api_key": "k" * 20_000}}).status == 413
    assert propose(moved).status == 200
    assert propose({"clock": {"timezone": "Europe/Paris"}}).json["err"] == "already_sent"
    screen.wait_for_text("API key: none")
    screen.home()
    device.wait_for(lambda: lan.request("GET", "/setup/state").status == 404)
    assert device.request("llm_config_get")["has_key"]
    assert lan.request("GET", "/api/config").status == 401


@pytest.mark.parametrize("is_in_use", (False, True))
def test_the_page_closes_with_its_code_unless_a_browser_is_at_work(micropython, is_in_use):
    async def script(is_in_use):
        import asyncio

        from channels import code
        from firmware.features.computer_setup.session import SetupSession

        class Lan:
            async def serve(*sites):
                await asyncio.Event().wait()

        class Editor:
            class channels:
                links = {}

        code.LIFETIME_S = 0
        session = SetupSession(Lan, Editor, None)
        session.proposal, session._stage = "pending secrets", "pending"
        if is_in_use:
            session._prolong()
        asyncio.create_task(session.run())
        for _ in range(10):
            await asyncio.sleep_ms(0)
        return session.state, session.proposal

    expected = ["pending", "pending secrets"] if is_in_use else ["expired", None]
    assert micropython(script, is_in_use) == expected
