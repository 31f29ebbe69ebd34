"""Debian's mosquitto on a loopback port, and a client that hears all that it carries."""

import collections
import getpass
import json
import os
import shutil
import socket
import subprocess

import paho.mqtt.client as paho

from tests.channels.services.chat_server import SECRET
from tests.harness.device import TIMEOUT_S, wait_for
from tests.harness.lan import turn_on

PROGRAM = shutil.which("mosquitto", path=os.environ["PATH"] + ":/usr/sbin")


class Broker:
    """Devices reach it by TLS if there is a `certificate`."""

    def __init__(self, folder, certificate=None):
        self.heard = collections.defaultdict(list)
        self._config, passwords = folder / "mosquitto.conf", folder / "passwords"
        with (
            socket.create_server(("127.0.0.1", 0)) as a,
            socket.create_server(("127.0.0.1", 0)) as b,
        ):
            self.port, device_port = a.getsockname()[1], b.getsockname()[1]
        subprocess.run(["mosquitto_passwd", "-b", "-c", passwords, "home", SECRET], check=True)
        lines = [f"user {getpass.getuser()}", f"password_file {passwords}", "log_type error"]
        lines += ["set_tcp_nodelay true", f"listener {self.port} 127.0.0.1"]
        lines += [f"listener {device_port} 127.0.0.1"]
        if certificate:
            certificate.private_key_and_cert_chain_pem.write_to_path(pem := folder / "server.pem")
            lines += [f"certfile {pem}", f"keyfile {pem}"]
        self._config.write_text("\n".join(lines) + "\n")
        address = f"{'mqtts://' if certificate else ''}127.0.0.1:{device_port}"
        self.values = {"broker": address, "username": "home", "password": SECRET}
        self.start()

    def start(self):
        self._process = subprocess.Popen([PROGRAM, "-c", self._config])
        self._client = client = paho.Client(paho.CallbackAPIVersion.VERSION2)
        client.username_pw_set("home", SECRET)
        client.on_message = lambda _, __, message: self.heard[message.topic].append(message.payload)
        wait_for(self._connect)
        client.loop_start()
        client.subscribe("#", qos=1)
        self.publish("ready", "yes")

    def stop(self):
        self._client.disconnect()
        self._client.loop_stop()
        self._process.kill()
        self._process.wait()

    def join(self, device):
        """Turns the channel on, and gives the start of the device's topics."""
        turn_on(device, "mqtt", **self.values)
        return "tabclaw/" + device.request("hello")["mac"].replace(":", "")

    def pair(self, device, home):
        self.publish(home + "/ask", device.request("pairing", op="code")["code"])
        self.wait_for_text(home + "/reply", "You are paired")

    def publish(self, topic, payload, retain=False):
        self._client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(TIMEOUT_S)

    def objects(self, topic):
        return [json.loads(payload) for payload in self.heard[topic]]

    def wait_for_text(self, topic, part):
        wait_for(lambda: any(part in each["text"] for each in self.objects(topic)))

    def wait_for_last(self, topic, **wanted):
        wait_for(lambda: any(wanted.items() <= last.items() for last in self.objects(topic)[-1:]))

    def _connect(self):
        try:
            return self._client.connect("127.0.0.1", self.port) == paho.MQTT_ERR_SUCCESS
        except ConnectionRefusedError:
            return False
