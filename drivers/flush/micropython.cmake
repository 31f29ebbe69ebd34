tabclaw_driver(flush)
