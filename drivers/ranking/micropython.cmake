tabclaw_driver(ranking)
