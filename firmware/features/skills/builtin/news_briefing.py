DOCUMENT = """\
---
name: news_briefing
description: A briefing each morning from the news and from RSS or Atom feeds.
metadata:
  cap_groups: web schedule
---
1. Try each feed once with `web_fetch`, and one search with `web_search`. If search is not set
   up, tell the user where to set it, and go on with the feeds.
2. Call `schedule`. Nobody is there to approve a call then, and once the run has read a page it
   may send only what stands in allow. So list every search and address there, word for word.

```json
{"action": "add", "name": "Morning briefing", "kind": "cron", "cron_expr": "0 7 * * *",
 "do": "agent",
 "prompt": "Do the search, and read the feeds. Brief me in five to eight bullets, with links. \
Leave out what you have told me before, and keep a few words of each story for that. If a source \
fails, say so in a line.",
 "allow": [{"tool": "web_search", "args": {"query": "world news today"}},
           {"tool": "web_fetch", "args": {"url": "FEED"}}]}
```

Each run starts afresh, so put the user's language, interests and length in the prompt. If a feed
has moved to another site, allow the address that it moved to. Tell the user its next_run.
"""
