tabclaw_driver(cipher REQUIRES mbedtls)
