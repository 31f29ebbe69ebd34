// A bot on WeCom's own SDK: it sends a file back once a button has been pressed.

const { once } = require("node:events");
const { WSClient } = require("@wecom/aibot-node-sdk");

const { bot_id, secret, gateway } = JSON.parse(process.argv[2]);
const client = new WSClient({ botId: bot_id, secret, wsUrl: gateway });

client.on("message.file", async (frame) => {
  const { file, from } = frame.body;
  const button_list = [{ text: "Allow once", key: "1:once" }];
  const card = { card_type: "button_interaction", main_title: { title: "?" }, task_id: "a", button_list };
  const pressed = once(client, "event.template_card_event");
  await client.replyStream(frame, "one", "<think></think>", false);
  await client.replyStream(frame, "one", "**Allow** this?", true);
  await client.sendMessage(from.userid, { msgtype: "template_card", template_card: card });
  await client.updateTemplateCard((await pressed)[0], card);
  const { buffer, filename } = await client.downloadFile(file.url, file.aeskey);
  const { media_id } = await client.uploadMedia(buffer, { type: "file", filename });
  await client.sendMediaMessage(from.userid, "file", media_id);
});
client.connect();
