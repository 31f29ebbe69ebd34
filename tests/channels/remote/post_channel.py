"""A small chat channel, which the tests add to the firmware. It talks to `PostOffice`."""

import json

from channels.channel import Channel, ChannelError


class Post(Channel):
    async def run(self):
        link = self.link
        while True:
            cursor = link.state.get("cursor", 0)
            link.online()
            for message in await self._call(link.standing_http(), "poll", {"after": cursor}):
                if not link.is_repeat(message["id"]):
                    link.receive(message["chat"], message["from"], message["from"], message["text"])
                link.remember(cursor=message["number"])

    async def send(self, chat, text):
        await self._call(self.link.http, "send", {"chat": chat, "text": text})

    async def _call(self, http, method, fields):
        values = self.link.values
        body = json.dumps(fields | {"token": values["token"], "box": self.link.kind.name}).encode()
        url = values["url"] + "/" + method
        async with http.request("POST", url, body=body, timeout_ms=600_000) as response:
            answer = await response.read_all(1 << 20)
        if response.status != 200:
            raise ChannelError(
                f"The service said {response.status}.",
                retry_after_s=0 if response.status == 429 else None,
                is_final=response.status == 401,
            )
        return json.loads(answer)


def create(link):
    return Post(link)
