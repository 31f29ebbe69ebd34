"""A bot on discord.py: it sends a file back once a button has been pressed."""

import io
import json
import sys

import discord
import yarl

values = json.loads(sys.argv[1])
discord.http.Route.BASE = values["api_url"]
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(values["gateway"])
intents = discord.Intents(messages=True, message_content=True)
client = discord.Client(intents=intents, allowed_mentions=discord.AllowedMentions.none())


@client.event
async def on_message(message):
    if message.author.bot:
        return
    (file,), channel = message.attachments, message.channel
    view = discord.ui.View().add_item(discord.ui.Button(label="Allow once", custom_id="1:once"))
    press = client.wait_for("interaction")
    await channel.typing()
    await channel.send("**Allow** this?", view=view, suppress_embeds=True)
    await (await press).response.edit_message(view=None)
    await channel.send(file=discord.File(io.BytesIO(await file.read()), file.filename))


client.run(values["token"])
