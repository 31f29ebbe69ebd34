"""A meter's job: its approval, its chart with an alert, and its page."""

import math

from tests.firmware.features.card.test_card_logs import a_day
from tests.harness.model_server import call, say
from tests.harness.screen import Screen
from tests.harness.time_travel import jump_to
from tests.unattended.conftest import Owner
from tests.unattended.test_meter import REQUEST, meter


def test_meter(boot_with_card, model, shots):
    meals = ((450, 1.6), (760, 1.1), (1130, 2.4))
    day = [
        0.3 + sum(kw * math.exp(-(((m - at) / 60) ** 2)) for at, kw in meals) for m in range(1420)
    ]
    device = boot_with_card(a_day(round(kw, 3) for kw in day))
    owner, screen = Owner(device, model), Screen(device)
    jump_to(device, "2026-12-30T23:40Z")
    logging, source, chart = owner.examples("meter_logging")
    model.script(call("schedule", **logging, source=source), say("It is logging."))
    request_id = device.submit(REQUEST)
    screen.find("Deny")
    shots.take(screen, "meter-approval")
    device.request("approval", id=device.request("chat_state")["approval"]["id"], allow=True)
    device.finish(request_id)
    device.request("app_push", name="meter", source=chart)
    screen.open("Meter")
    screen.tap("Allow")
    screen.wait_for_text("1420 samples")
    with meter(device, 3400):
        owner.jobs.run(owner.jobs.all()[0])
    screen.wait_for_text("Power is at")
    shots.take(screen, "meter-chart")
    screen.tap("close")
    screen.open("Automations")
    screen.tap("Meter")
    screen.find("Run now")
    shots.take(screen, "meter-job")
    shots.publish("meter", "meter-approval", "meter-chart", "meter-job")
