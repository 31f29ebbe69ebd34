APPVM := $(USERMOD_DIR)

SRC_USERMOD_C += $(APPVM)/binding.c
SRC_USERMOD_LIB_C += $(APPVM)/sim.c $(APPVM)/core/slot.c
PY_O += $(BUILD)/vms/vms.o

$(BUILD)/vms/vms.o: $(APPVM)/core/link.h $(wildcard $(APPVM)/interpreter/*.[ch] $(APPVM)/interpreter/Makefile $(APPVM)/interpreter/modules/*.py $(APPVM)/interpreter/modules/*/*.py)
	$(Q)$(MAKE) -f $(APPVM)/interpreter/Makefile MPY_DIR=$(TOP) BUILD=$(@D) TARGET_FLAGS="$(TARGET_FLAGS)"
	$(Q)touch $@
