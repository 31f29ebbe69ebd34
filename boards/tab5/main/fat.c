// Keeps accents apart. Both boards link it in, with --wrap=ff_uni2oem.
//
// FatFs also matches a name by its short form, in which code page 437 drops the accent of a small
// letter. So "café" would open "cafe". A capital either keeps its accent, or has no short form.
#include "lib/oofatfs/ff.h"

WCHAR __real_ff_uni2oem(DWORD letter, WORD code_page);

WCHAR __wrap_ff_uni2oem(DWORD letter, WORD code_page) {
    return __real_ff_uni2oem(letter <= 0xFF ? ff_wtoupper(letter) : letter, code_page);
}
