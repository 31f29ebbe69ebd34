tabclaw_driver(deflate)
