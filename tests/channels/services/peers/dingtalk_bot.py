"""A bot on dingtalk-stream, which has no calls to send with: it acknowledges with what it read."""

import json
import os
import sys
import urllib.request

values = json.loads(sys.argv[1])
os.environ["DINGTALK_OPENAPI_ENDPOINT"] = values["api_url"]

import dingtalk_stream as sdk  # noqa: E402 (it reads that as it is imported)


class Client(sdk.DingTalkStreamClient):
    def get_host_ip(self):
        """Its own opens a socket towards a public address."""
        return "127.0.0.1"


class Handler(sdk.ChatbotHandler):
    async def process(self, callback):
        message = sdk.ChatbotMessage.from_dict(callback.data)
        address = self.get_image_download_url(message.image_content.download_code)
        data = urllib.request.urlopen(address).read()
        return sdk.AckMessage.STATUS_OK, f"{message.sender_staff_id}: {data.decode()}"


client = Client(sdk.Credential(values["app_id"], values["app_secret"]))
client.register_callback_handler(sdk.ChatbotMessage.TOPIC, Handler())
client.start_forever()
