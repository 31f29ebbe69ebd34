DOCUMENT = """\
---
name: app_building
description: Plan, write, check and mend an app for this device's screen.
metadata:
  cap_groups: apps
---
An app is main.py, and any modules and data beside it. It runs in a VM of its own, with no sockets
or pins, and reaches the device only through the module claw.

1. For a new app, call `app_plan_request` with a few questions, and wait for the user's answers.
2. Call `app_design` for the API, and for a template near what you need. Use only what it lists.
3. Write each file whole with `app_write`, main.py first. One screen that works comes first.
4. Start it hidden with `app_start`, after `app_stop` if the old code still runs.
5. Check it with `ui_inspect`. Use each control once, and see that the screen changed as it should.
   If you take pictures, use its "look" too.
6. If it crashed or is stuck, `app_last_crash` gives the line. Mend it with `app_edit`, and go back
   to 4. Put all the edits in one reply.

Say that it works only when the latest code has passed all of that. Otherwise say what failed.

- Give each widget a name, so that you can find it again.
- Fingers need 88 pixels. Use rows, columns and the theme's colours, not fixed places.
- Use a timer, never a loop that sleeps. Keep what must outlast a restart in claw.state or
  claw.files.
- Declare in the header each permission that it needs, and no other.
"""
