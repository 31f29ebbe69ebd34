SRC_USERMOD_C += $(USERMOD_DIR)/binding.c
SRC_USERMOD_LIB_C += $(USERMOD_DIR)/core/blocks.c
LDFLAGS_USERMOD += -Wl,--wrap=lfs2_mount
