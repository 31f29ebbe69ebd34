// The font pack: one font that the owner installs, held outside the heap that the collector scans.
#pragma once

#include <stdbool.h>

#include "font.h"

// Drops the pack, and makes room for one of this size. False if there is too little memory.
bool pack_reserve(size_t bytes);

// Adds the next piece. True if that completes a font which is safe to draw, and so is now in use.
bool pack_add(const uint8_t *piece, size_t bytes);

// NULL unless one is in use.
const font_t *pack_font(void);
