# MicroPython's Unix port with the ESP32's traits. `make sim` runs this from a build folder that
# has the links `micropython` and `tree`, so that no path here holds a space. Its
# target.mk sets TARGET_FLAGS, which choose the word size.
PORT := tree/boards/sim/port
TAB5 := tree/boards/tab5/main
BUILD := objects
PROG := firmware

include target.mk
include micropython/py/mkenv.mk

TARGET_FLAGS += -funsigned-char # As on RISC-V.

# For --device-speed, a second build that counts its work. It takes the first one's generated files.
ifdef COUNTED
BUILD := objects/counted
override HEADER_BUILD = objects/genhdr
TARGET_FLAGS += -fsanitize-coverage=trace-pc
CFLAGS += -Iobjects -DSIM_COUNTED
LDFLAGS += $(foreach name,memcpy memmove memset memcmp strncmp strcmp strlen,-Wl,--wrap=$(name))
$(BUILD)/$(PORT)/pace%.o: CFLAGS += -fno-sanitize-coverage=trace-pc
$(BUILD)/$(TAB5)/heap.o: CFLAGS += -D__wrap_gc_alloc=tab5_gc_alloc # pace_count.c wraps it again.
endif

MICROPY_VFS_LFS2 = 1
MICROPY_VFS_FAT = 1
MICROPY_PY_SSL = 1
MICROPY_SSL_MBEDTLS = 1
MBEDTLS_CONFIG_FILE = \"tls_config.h\"
USER_C_MODULES = $(wildcard tree/drivers)
FROZEN_MANIFEST = tree/boards/sim/manifest.py
MICROPY_MANIFEST_GENERATED_DIR = $(CURDIR)/generated

# MicroPython's list of mbedtls's files lacks this one, which drivers/certificate needs.
SRC_THIRDPARTY_C += lib/mbedtls/library/x509write.c

include $(TOP)/py/py.mk
include $(TOP)/extmod/extmod.mk

CFLAGS += $(TARGET_FLAGS) -I$(PORT) -I$(TAB5) -I$(TOP) -I$(TOP)/ports/unix -I$(BUILD)
CFLAGS += -std=gnu11 -O2 -DNDEBUG -U_FORTIFY_SOURCE -DMPZ_DIG_SIZE=16 -Wall -Wextra
LDFLAGS += $(TARGET_FLAGS) -lm -lpthread
LDFLAGS += -Wl,--wrap=socket,--wrap=accept,--wrap=close,--wrap=mp_thread_create
LDFLAGS += -Wl,--wrap=gc_alloc,--wrap=gc_realloc,--wrap=gc_free,--wrap=gc_collect_end
LDFLAGS += -Wl,--wrap=gc_info,--wrap=mp_str_print_json,--wrap=ff_uni2oem
LDFLAGS += -Wl,--wrap=vstr_add_byte,--wrap=vstr_init_print

# Names on the card in UTF-8. Each object that knows FatFs's structures must be made again with it.
CFLAGS += -UFFCONF_H -DFFCONF_H=\"fat.h\"
$(addprefix $(BUILD)/,lib/oofatfs/ff.o lib/oofatfs/ffunicode.o extmod/vfs_fat.o): $(TAB5)/fat.h

# For --device-speed, in pace*.c.
PACED := mp_execute_bytecode gc_collect sim_wait_for_event read write recv send poll connect \
	appvm_thread_linger appvm_thread_pause appvm_thread_ticks_ms mp_thread_mutex_lock
LDFLAGS += $(PACED:%=-Wl,--wrap=%)

SRC_PORT := $(filter-out %/pace_count.c,$(wildcard $(PORT)/*.c)) $(addprefix $(TAB5)/,fat.c heap.c json.c)
SRC_UPSTREAM := \
	ports/unix/gccollect.c \
	ports/unix/modsocket.c \
	ports/unix/mpthreadport.c \
	shared/readline/readline.c \
	shared/runtime/gchelper_generic.c \
	shared/runtime/interrupt_char.c \
	shared/runtime/pyexec.c \
	shared/runtime/stdout_helpers.c \
	shared/runtime/sys_stdio_mphal.c \
	shared/timeutils/timeutils.c

SRC_QSTR += $(SRC_PORT) $(SRC_UPSTREAM)
OBJ = $(PY_O) $(addprefix $(BUILD)/,$(SRC_PORT:.c=.o) $(SRC_UPSTREAM:.c=.o))
ifdef COUNTED
OBJ := $(filter-out %/frozen_content.o,$(OBJ)) $(BUILD)/$(PORT)/pace_count.o
OBJ += objects/frozen_content.o
endif

# A newer compiler's opinion of MicroPython itself must not stop a user's build.
$(BUILD)/tree/%.o: CFLAGS += -Werror
SRC_DRIVERS := $(filter $(USER_C_MODULES)/%,$(SRC_USERMOD_C) $(SRC_USERMOD_LIB_C))
$(SRC_DRIVERS:$(USER_C_MODULES)/%.c=$(BUILD)/%.o): CFLAGS += -Werror
CFLAGS += -Wno-unused-parameter

# The host file system serves --source and --run, but the serial line is sys.stdin and sys.stdout.
$(BUILD)/extmod/vfs_posix_file.o: CFLAGS += $(foreach s,in out err,-Dmp_sys_std$(s)_obj=host_std$(s)_obj)

vpath %.h $(PORT)
include $(TOP)/py/mkrules.mk

# For the display process, so it has this computer's word size.
$(BUILD)/font_driver.so: $(addprefix tree/drivers/font/,lvgl_font.c core/font.c core/pack.c)
	$(Q)$(CC) -std=c11 -O2 -Wall -Wextra -Werror -shared -fPIC -Itree/drivers/font/sim $^ -o $@
