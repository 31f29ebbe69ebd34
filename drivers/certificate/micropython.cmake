tabclaw_driver(certificate REQUIRES mbedtls)
