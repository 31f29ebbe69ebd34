SRC_USERMOD_C += $(USERMOD_DIR)/binding.c
