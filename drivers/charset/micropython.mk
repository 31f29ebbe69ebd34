SRC_USERMOD_C += $(USERMOD_DIR)/binding.c
SRC_USERMOD_LIB_C += $(wildcard $(USERMOD_DIR)/core/*.c)
