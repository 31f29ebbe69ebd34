DOCUMENT = """\
---
name: schedules
description: Reminders, alarms and jobs that run later, on a timetable or on an event.
metadata:
  cap_groups: schedule settings
---
Make every job with `schedule`, action add. Say that it is set only when the result has an id,
and tell the user its next_run.

| The user says | kind | Field |
|---|---|---|
| in 10 minutes | once | in_sec 600 |
| tomorrow at 7:30 | once | at "YYYY-MM-DD 07:30". Call get_status for today's date |
| on weekdays at 9 | cron | cron_expr "0 9 * * 1-5" |
| every half hour | interval | interval_sec 1800 |
| when Wi-Fi connects | on_event | trigger_event "wifi_connected" |

Times are local: never convert them to UTC. If get_status shows the wrong zone, set timezone
with `settings` first.

Choose the cheapest "do" that serves:
- remind: rings, and shows the prompt. It needs no model and no network.
- tool: calls that tool with args, without a model.
- script: runs source, for logic, logging and alerts, without a model. It has claw.state and
  claw.notify, and 30 s. Give an example of each of its tool calls in "allow".
- app: runs that app without its screen. claw.args is then not empty.
- agent: gives you the prompt at that time. Write it so that it stands alone, as each run starts
  afresh. Nobody is there to approve a call then, so list each risky call in "allow" now.

A timer is a remind with in_sec and a short name. Pause, resume, extend (by in_sec) and remove
take that name, and get gives left_sec.

To change another job, remove it and add it again. The action get shows how its last run went, and
resume turns it on again.
"""
