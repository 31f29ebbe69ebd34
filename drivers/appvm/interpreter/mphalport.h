#pragma once

#define mp_hal_pin_obj_t // There are no pins.
