SRC_USERMOD_C += $(USERMOD_DIR)/binding.c
SRC_USERMOD_LIB_C += $(USERMOD_DIR)/core/certificate.c
