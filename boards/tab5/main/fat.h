// FatFs's configuration: MicroPython's own, but with names in UTF-8 and not in a DOS code page.
#pragma once

#include "lib/oofatfs/ffconf.h"

#undef FF_LFN_UNICODE
#undef FF_LFN_BUF
#undef FF_SFN_BUF
#define FF_LFN_UNICODE 2
// Each UTF-16 unit of a long name, and each letter of a short one, takes up to three bytes.
#define FF_LFN_BUF (3 * FF_MAX_LFN)
#define FF_SFN_BUF (3 * 11 + 1)
