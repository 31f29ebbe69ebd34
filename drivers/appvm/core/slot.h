// A place for one app VM: its thread, its arena and its mailbox. Only the firmware calls these.
#pragma once

#include "link.h"
#include "thread.h"

// Each `int` result is 0 or a negative errno.

// Kills whatever the slot ran before.
int appvm_slot_start(int slot, const appvm_job_t *job, const char *source);
void appvm_slot_kill(int slot);
void appvm_slot_ask_place(int slot);

// The size of the message that waits for a reply, or 0 if none came within `linger_us`.
size_t appvm_slot_peek(int slot, unsigned linger_us);
const char *appvm_slot_message(int slot);
int appvm_slot_reply(int slot, const char *reply, size_t bytes);
