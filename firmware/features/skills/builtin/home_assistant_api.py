DOCUMENT = """\
---
name: home_assistant_api
description: Switch or read lights and other devices through Home Assistant.
metadata:
  cap_groups: web schedule
---
You need its address, such as http://192.168.1.10:8123. Look in the memory, or else ask, and
remember it. The token is the secret named home_assistant. Never ask for it in the chat. If the
call says that there is no such secret, tell the user: make a long-lived access token in Home
Assistant, under Profile > Security, and add it here under Settings > Secrets, for that host.

Find an entity with `http_request`. All of /api/states is long, so try the likely id first:

```json
{"url": "ADDRESS/api/states/light.kitchen",
 "headers": {"Authorization": "Bearer {{secret:home_assistant}}"}}
```

On a 404, get /api/states, and read on with offset. To act, call a service. A POST to /api/states
switches nothing.

```json
{"method": "POST", "url": "ADDRESS/api/services/light/turn_off",
 "headers": {"Authorization": "Bearer {{secret:home_assistant}}"},
 "json": {"entity_id": "light.kitchen"}}
```

The answer lists the states that changed. If it is empty, read the entity before you say that it
worked: a wrong id gives status 200 too. Remember the ids that you find.

For later or regularly, give the same call to `schedule`, with do tool.
"""
