tabclaw_driver(handshake REQUIRES mbedtls)
# --undefined keeps the file in, wherever mbedtls stands in the link.
target_link_options(tabclaw_handshake INTERFACE
    -Wl,--undefined=__wrap_mbedtls_ssl_handshake
    -Wl,--wrap=mbedtls_ssl_handshake
    -Wl,--wrap=mbedtls_ecp_mul_restartable
    -Wl,--wrap=mbedtls_ecp_muladd_restartable)
