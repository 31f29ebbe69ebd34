# Builds the apps' interpreter once, and leaves two private copies of it in $(BUILD)/vms.o.
# Takes MPY_DIR and BUILD, and for another processor CROSS_COMPILE and TARGET_FLAGS.
HERE := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
OPTIMISE ?= -Os

include $(MPY_DIR)/py/mkenv.mk

# If mpy-cross has to be built on the way, it is built for this computer and in its own folder.
MAKEOVERRIDES =
unexport BUILD CROSS_COMPILE

FROZEN_MANIFEST = $(HERE)/manifest.py
override USER_C_MODULES =
# Nothing is frozen from micropython-lib, but the build wants a folder with a README.
override MPY_LIB_DIR = $(TOP)

include $(TOP)/py/py.mk

CFLAGS := $(TARGET_FLAGS) -I$(HERE) -I$(TOP) -I$(BUILD) -std=gnu11 $(OPTIMISE) -DNDEBUG -Wall -Wextra
CFLAGS += -Wno-unused-parameter -U_FORTIFY_SOURCE -fno-stack-protector -fno-math-errno
CFLAGS += -ffunction-sections -fdata-sections

OURS := vm_main.c vm_host.c vm_files.c vm_guards.c vm_methods.c vm_source.c
UPSTREAM := extmod/modjson.c extmod/modrandom.c extmod/modre.c shared/runtime/gchelper_generic.c
UNUSED := py/asm% py/emitn% py/emitinline% py/nativeglue.% py/modthread.% py/modcmath.% py/repl.% \
	py/profile.% py/showbc.% py/builtinhelp.% py/objringio.% py/objcomplex.% py/pairheap.% \
	py/nlrx% py/nlrrv% py/nlrthumb.% py/nlraarch64.% py/nlrmips.% py/nlrpowerpc.%

SRC_QSTR := $(filter-out $(UNUSED),$(SRC_QSTR)) $(OURS) $(UPSTREAM)
OBJ := $(filter-out $(addprefix $(BUILD)/,$(UNUSED)),$(PY_O))
OBJ += $(addprefix $(BUILD)/,$(OURS:.c=.o) $(UPSTREAM:.c=.o))

# Our files say what these two lists are for.
WRAPPED := mp_binary_get_size mp_seq_multiply mp_load_method mp_obj_subscr
WRAPPED += mp_module_get_builtin mp_lexer_to_next
RECURSIVE := py/compile.o py/objdict.o py/objtuple.o py/sequence.o extmod/modre.o
$(addprefix $(BUILD)/,$(RECURSIVE)): CFLAGS += -finstrument-functions \
	-finstrument-functions-exclude-file-list=.h
$(BUILD)/vm_%.o: CFLAGS += -Werror

PARTLY_LINK = $(CC) $(filter -m%,$(TARGET_FLAGS)) -r -nostdlib

all: $(BUILD)/vms.o

$(BUILD)/vms.o: $(OBJ)
	$(ECHO) "LINK $@"
	$(Q)$(PARTLY_LINK) -o $(BUILD)/one.o $^ -Wl,--gc-sections,--entry=vm_main $(WRAPPED:%=-Wl,--wrap=%)
	$(Q)for n in 0 1; do \
		$(OBJCOPY) --redefine-sym vm_main=appvm_main_$$n --keep-global-symbol appvm_main_$$n \
			$(BUILD)/one.o $(BUILD)/copy$$n.o || exit; \
	done
	$(Q)$(PARTLY_LINK) -o $@ $(BUILD)/copy0.o $(BUILD)/copy1.o

$(OBJ): $(HERE)/Makefile
vpath vm_%.c $(HERE)
vpath %.h $(HERE)
include $(TOP)/py/mkrules.mk
