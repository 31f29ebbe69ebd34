"""A bot on slack_sdk: it sends a file back once a button has been pressed."""

import json
import queue
import sys
import urllib.request

from slack_sdk import WebClient
from slack_sdk.models.blocks import ActionsBlock, ButtonElement
from slack_sdk.socket_mode import SocketModeClient
from slack_sdk.socket_mode.response import SocketModeResponse

values, payloads = json.loads(sys.argv[1]), queue.Queue()
web = WebClient(values["bot_token"], values["api_url"] + "/")


def acknowledge(client, request):
    client.send_socket_mode_response(SocketModeResponse(request.envelope_id))
    payloads.put(request.payload)


client = SocketModeClient(values["app_token"], web_client=web)
client.socket_mode_request_listeners.append(acknowledge)
client.connect()
event = payloads.get()["event"]
(file,), channel = event["files"], event["channel"]
web.reactions_add(channel=channel, timestamp=event["ts"], name="eyes")
blocks = [ActionsBlock(elements=[ButtonElement(text="Allow once", action_id="1:once")])]
quiet = {"unfurl_links": False, "unfurl_media": False}
web.chat_postMessage(channel=channel, text="*Allow* this?", blocks=blocks, **quiet)
while payloads.get()["type"] != "block_actions":
    pass
asked = urllib.request.Request(file["url_private"], None, {"Authorization": "Bearer " + web.token})
web.files_upload_v2(
    channel=channel, filename=file["name"], file=urllib.request.urlopen(asked).read()
)
