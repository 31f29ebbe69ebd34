APPVM := $(USERMOD_DIR)

SRC_USERMOD_C += $(APPVM)/binding.c
SRC_USERMOD_LIB_C += $(APPVM)/sim.c $(APPVM)/core/slot.c
PY_O += $(BUILD)/guest/guests.o

$(BUILD)/guest/guests.o: $(APPVM)/core/link.h $(wildcard $(APPVM)/guest/*.[ch] $(APPVM)/guest/Makefile $(APPVM)/guest/modules/*.py)
	$(Q)$(MAKE) -f $(APPVM)/guest/Makefile MPY_DIR=$(TOP) BUILD=$(@D) TARGET_FLAGS="$(TARGET_FLAGS)"
	$(Q)touch $@
