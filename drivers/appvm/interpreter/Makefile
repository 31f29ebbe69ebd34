# Builds the apps' interpreter with one visible symbol, as $(BUILD)/vms.o.
# Takes MPY_DIR and BUILD, and for another processor CROSS_COMPILE and TARGET_FLAGS.
HERE := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
OPTIMISE ?= -Os

include $(MPY_DIR)/py/mkenv.mk

# If mpy-cross has to be built on the way, it is built for this computer and in its own folder.
MAKEOVERRIDES =
unexport BUILD CROSS_COMPILE

# MicroPython's lists of names and modules would keep those of a file that is no longer built.
$(shell [ $(HERE)/Makefile -nt $(BUILD)/vms.o -o $(HERE)/mpconfigport.h -nt $(BUILD)/vms.o ] && rm -rf $(BUILD)/genhdr)

FROZEN_MANIFEST = $(HERE)/manifest.py
override USER_C_MODULES =
# Nothing is frozen from micropython-lib, but the build wants a folder with a README.
override MPY_LIB_DIR = $(TOP)

include $(TOP)/py/py.mk

CFLAGS := $(TARGET_FLAGS) -I$(HERE) -I$(TOP) -I$(BUILD) -std=gnu11 $(OPTIMISE) -DNDEBUG -Wall -Wextra
CFLAGS += -Wno-unused-parameter -U_FORTIFY_SOURCE -fno-stack-protector -fno-math-errno
CFLAGS += -ffunction-sections -fdata-sections -fwrapv # An app can make a range overflow.

OURS := vm_main.c vm_host.c vm_fields.c vm_files.c vm_guards.c vm_methods.c vm_random.c vm_source.c
OURS += vm_unpacking.c
UPSTREAM := $(addprefix extmod/mod,binascii.c hashlib.c json.c re.c) lib/uzlib/crc32.c
UPSTREAM += shared/runtime/gchelper_generic.c
UNUSED := py/asm% py/emitn% py/emitinline% py/nativeglue.% py/modthread.% py/modcmath.% py/repl.% \
	py/profile.% py/showbc.% py/builtinhelp.% py/objringio.% py/objcomplex.% py/pairheap.% \
	py/mpstate.% py/nlrx% py/nlrrv% py/nlrthumb.% py/nlraarch64.% py/nlrmips.% py/nlrpowerpc.%

SRC_QSTR := $(filter-out $(UNUSED),$(SRC_QSTR)) $(OURS) $(UPSTREAM)
OBJ := $(filter-out $(addprefix $(BUILD)/,$(UNUSED)),$(PY_O))
OBJ += $(addprefix $(BUILD)/,$(OURS:.c=.o) $(UPSTREAM:.c=.o))

# Our files say what these two lists are for.
WRAPPED := mp_binary_get_size mp_seq_multiply mp_load_method mp_obj_subscr
WRAPPED += mp_module_get_builtin mp_lexer_to_next mp_parse mp_module___main__
WRAPPED += mp_obj_len mp_obj_len_maybe mp_binary_set_val_array mp_obj_int_binary_op mp_call_method_n_kw
RECURSIVE := py/compile.o py/objdict.o py/objtuple.o py/sequence.o extmod/modre.o
$(addprefix $(BUILD)/,$(RECURSIVE)): CFLAGS += -finstrument-functions \
	-finstrument-functions-exclude-file-list=.h
$(BUILD)/vm_%.o: CFLAGS += -Werror
$(BUILD)/py/mpz.o: private CFLAGS += -fno-sanitize=pointer-overflow # Its hash of 0 steps back from NULL.
$(BUILD)/py/objdict.o: private CFLAGS += -Dmp_map_init=vm_dict_init -Dmp_getiter=vm_dict_source
$(OBJ): private CFLAGS += -include vm_state.h

PARTLY_LINK = $(CC) $(filter -m%,$(TARGET_FLAGS)) -r -nostdlib

all: $(BUILD)/vms.o

$(BUILD)/vms.o: $(OBJ)
	$(ECHO) "LINK $@"
	$(Q)$(PARTLY_LINK) -o $(BUILD)/one.o $^ -Wl,--gc-sections,--entry=appvm_main $(WRAPPED:%=-Wl,--wrap=%)
	$(Q)$(OBJCOPY) --keep-global-symbol appvm_main --redefine-sym mp_state_ctx=appvm_shared_state \
		--strip-unneeded-symbol appvm_shared_state $(BUILD)/one.o $@

$(OBJ): $(HERE)/Makefile
vpath vm_%.c $(HERE)
vpath %.h $(HERE)
include $(TOP)/py/mkrules.mk
