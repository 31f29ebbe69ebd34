tabclaw_driver(charset)
