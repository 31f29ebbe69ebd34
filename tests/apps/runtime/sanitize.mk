# The simulator's interpreter again, with the app VMs and all the C that hosts them under ASan and
# UBSan. tests/apps/runtime/sanitize.py runs this in the simulator's build folder.
include tree/boards/sim/port/Makefile

# MicroPython passes NULL with a size of 0 to memcpy and its kin, as its own CI allows.
SANITIZE := -g1 -fsanitize=address,undefined -fno-sanitize=nonnull-attribute -fno-sanitize-recover=all
# ASan lists every global, and so keeps the one table that the VMs must leave out.
LDFLAGS += -Wl,--defsym=appvm_shared_state=0
HOST_SOURCES := $(addprefix $(APPVM)/,binding.c sim.c core/slot.c)
PLAIN := $(filter-out $(BUILD)/appvm/% $(BUILD)/vms/%,$(OBJ))

.PHONY: sanitized
sanitized:
	$(Q)$(MAKE) -f $(APPVM)/interpreter/Makefile MPY_DIR=$(TOP) BUILD=$(BUILD)/$@ \
		TARGET_FLAGS="$(TARGET_FLAGS) $(SANITIZE)" OPTIMISE=-O0
	$(Q)$(CC) $(CFLAGS) $(SANITIZE) -o $(BUILD)/$@/interpreter $(HOST_SOURCES) \
		tree/tests/apps/runtime/sanitize.c -Wl,--wrap=nlr_jump $(BUILD)/$@/vms.o $(PLAIN) $(LDFLAGS)
