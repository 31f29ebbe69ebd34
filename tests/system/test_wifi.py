"""Joining, losing and scanning, against the virtual radio."""

import pytest

from tabclaw.sim.hardware.network import LOCKED_NETWORK


def join(device, ssid, password):
    device.request("wifi_config", **{"ssid": ssid, "pass": password})
    return wait_for_wifi(device, "online", "failed")


def wait_for_wifi(device, *states):
    def matching():
        wifi = device.request("wifi_status")
        return wifi["state"] in states and wifi

    return device.wait_for(matching)


@pytest.mark.parametrize(
    ("ssid", "password", "reason"),
    [
        ("Workshop", "not the one", "Workshop refused the password"),
        ("Workshop", "", "Check whether it needs a password"),
        ("Nowhere", "whatever1", "Nowhere was not found"),
    ],
)
def test_a_failure_names_its_cause_and_does_not_spoil_the_next_try(device, ssid, password, reason):
    assert reason in join(device, ssid, password)["reason"]
    wifi = join(device, "Workshop", "tabclaw123")
    assert (wifi["state"], wifi["ssid"], wifi["rssi"]) == ("online", "Workshop", -61)
    assert "tabclaw123" not in "".join(device.log)


def test_a_wrong_password_over_the_cable_leads_back_to_the_one_that_worked(device):
    assert join(device, "Workshop", "tabclaw123")["state"] == "online"
    join(device, "Workshop", "not the one")
    wifi = wait_for_wifi(device, "online")
    assert wifi["ssid"] == "Workshop" and "refused the password" in wifi["refusal"]
    device.power_cycle()
    assert device.request("wifi_status")["state"] == "online"


def test_the_saved_network_that_is_in_range_is_joined(device):
    radio = device.hardware.wifi
    join(device, "Workshop", "tabclaw123")
    join(device, "Café 咖啡", "")
    radio.networks = [LOCKED_NETWORK]
    device.power_cycle()
    assert wait_for_wifi(device, "online")["ssid"] == "Workshop"
    device.request("wifi_config", ssid="")
    device.power_cycle()
    assert device.request("wifi_status")["state"] == "unconfigured"


def test_the_oldest_of_nine_networks_goes_and_no_password_is_stored_plain(micropython):
    def script():
        from system import networks
        from system.events import Events
        from system.settings import FILE, Settings

        for number in range(9):
            networks.put_first(Settings(Events()), (f"net{number}", f"secret{number}"), True)
        with open(FILE.path) as file:
            return networks.known(Settings(Events())), file.read()

    known, stored = micropython(script)
    assert known == [[f"net{number}", f"secret{number}"] for number in range(8, 0, -1)]
    assert "secret" not in stored


def test_a_lost_network_is_joined_again(device):
    device.hardware.wifi.in_range = False
    assert wait_for_wifi(device, "failed")["ip"] == ""
    device.hardware.wifi.in_range = True
    assert wait_for_wifi(device, "online")["reason"] == ""


def test_storing_the_same_network_again_retries_at_once(boot):
    device = boot(on=False)
    device.hardware.wifi.in_range = False
    device.power_on()
    assert device.request("wifi_status")["state"] == "failed"
    device.hardware.wifi.in_range = True
    assert join(device, "Simulator", "")["state"] == "online"


def test_a_radio_that_fails_while_online_gives_no_signal_strength(device):
    device.hardware.wifi.answers = False
    assert device.request("wifi_status")["rssi"] is None


def test_the_loop_runs_while_the_radio_is_slow_to_greet(boot):
    device = boot(on=False)
    device.hardware.wifi.greets = False
    device.simulator.power_on()
    device.wait_for(lambda: any("on sim" in line for line in device.log))
    assert wait_for_wifi(device, "connecting")
    device.hardware.wifi.greets = True
    assert wait_for_wifi(device, "online")


def test_a_radio_that_failed_to_start_is_not_made_again(boot):
    device = boot(on=False)
    device.hardware.wifi.answers = False
    device.power_on()
    assert "radio does not answer" in device.request("wifi_status")["reason"]
    device.hardware.wifi.answers = True
    assert "ENODEV). Restart the device." in join(device, "Simulator", "")["reason"]


def test_a_scan_leaves_the_loop_running_and_lists_each_name_once(micropython):
    async def scan():
        import asyncio
        import time

        from system.events import Events
        from system.settings import Settings
        from system.wifi import Wifi

        class Radio:
            may_finish = False
            scans = 0

            def active(self, is_active):
                pass

            def config(self, reconnects):
                pass

            def scan(self):
                self.scans += 1
                while not self.may_finish:  # Only the event loop can end this.
                    time.sleep_ms(1)
                heard = [(b"Home", -70, 3), (b"", -20, 3), (b"\xff\xfe", -30, 0)]
                heard += [("咖啡".encode(), -60, 0), (b"Home", -40, 3)]
                return [(name, bytes(6), 1, rssi, mode, False) for name, rssi, mode in heard]

        radio, events = Radio(), Events()
        wifi = Wifi(radio, Settings(events), events)
        abandoned = asyncio.create_task(wifi.scan())
        while not radio.scans:
            await asyncio.sleep_ms(1)
        abandoned.cancel()
        second = asyncio.create_task(wifi.scan())
        for _ in range(10):
            await asyncio.sleep_ms(0)
        radio.may_finish = True
        return await second, radio.scans

    assert micropython(scan) == [
        [
            {"ssid": "Home", "rssi": -40, "secure": True},
            {"ssid": "咖啡", "rssi": -60, "secure": False},
        ],
        1,
    ]
