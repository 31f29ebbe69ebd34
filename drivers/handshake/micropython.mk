SRC_USERMOD_C += $(USERMOD_DIR)/binding.c
LDFLAGS_USERMOD += $(foreach name,ssl_handshake ecp_mul_restartable ecp_muladd_restartable,-Wl,--wrap=mbedtls_$(name))
