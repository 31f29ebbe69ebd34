SRC_USERMOD_C += $(USERMOD_DIR)/binding.c
SRC_USERMOD_LIB_C += $(USERMOD_DIR)/detector.c $(wildcard $(USERMOD_DIR)/core/*.c)
CFLAGS_USERMOD += -Igenerated
