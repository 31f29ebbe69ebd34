// MicroPython raises by a jump of its own. Unless ASan is told, the guards of the frames that it
// leaves stay on the stack, and a later call trips over them.
#include <sanitizer/asan_interface.h>

_Noreturn void __real_nlr_jump(void *exception);

_Noreturn void __wrap_nlr_jump(void *exception) {
    __asan_handle_no_return();
    __real_nlr_jump(exception);
}
