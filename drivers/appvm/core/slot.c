#include "slot.h"

#include <errno.h>
#include <string.h>

typedef struct {
    appvm_link_t link; // First, so that an app VM's link leads back to its slot.
    int index;
    bool is_running;
    atomic_size_t message_bytes; // Not 0 while the mailbox is the firmware's.
    size_t reply_bytes;
} slot_t;

static slot_t slots[APPVM_SLOTS];

static size_t exchange(appvm_link_t *link, size_t message_bytes) {
    slot_t *slot = (slot_t *)link;
    slot->message_bytes = message_bytes;
    appvm_thread_pause(slot->index);
    return slot->reply_bytes;
}

static void run_vm(void *argument) {
    slot_t *slot = argument;
    appvm_main(&slot->link);
}

// An arena is taken at first use and kept, so that a later start cannot fail for lack of one.
static bool has_arena(appvm_link_t *link) {
    if (!link->heap) {
        link->heap = appvm_thread_allocate(APPVM_HEAP_BYTES);
    }
    if (!link->mailbox) {
        link->mailbox = appvm_thread_allocate(APPVM_MAILBOX_BYTES);
    }
    return link->heap && link->mailbox;
}

int appvm_slot_start(int index, const appvm_job_t *job, const char *source) {
    slot_t *slot = &slots[index];
    appvm_slot_kill(index);
    if (job->source_bytes > APPVM_MAILBOX_BYTES) {
        return -E2BIG;
    }
    if (!has_arena(&slot->link)) {
        return -ENOMEM;
    }
    slot->index = index;
    slot->link.job = *job;
    slot->link.is_place_wanted = false;
    slot->link.exchange = exchange;
    slot->link.ticks_ms = appvm_thread_ticks_ms;
    memcpy(slot->link.mailbox, source, job->source_bytes);
    int status = appvm_thread_start(index, run_vm, slot);
    slot->is_running = status == 0;
    return status;
}

void appvm_slot_kill(int index) {
    slot_t *slot = &slots[index];
    if (slot->is_running) {
        appvm_thread_kill(index);
        slot->is_running = false;
        slot->message_bytes = 0;
    }
}

void appvm_slot_ask_place(int index) {
    slots[index].link.is_place_wanted = true;
}

size_t appvm_slot_peek(int index, unsigned linger_us) {
    slot_t *slot = &slots[index];
    if (slot->is_running && linger_us) {
        appvm_thread_linger(index, &slot->message_bytes, linger_us);
    }
    size_t bytes = slot->message_bytes;
    return bytes < APPVM_MAILBOX_BYTES ? bytes : APPVM_MAILBOX_BYTES;
}

const char *appvm_slot_message(int index) {
    return slots[index].link.mailbox;
}

int appvm_slot_reply(int index, const char *reply, size_t bytes) {
    slot_t *slot = &slots[index];
    if (!slot->message_bytes) {
        return -EPERM;
    }
    if (bytes > APPVM_MAILBOX_BYTES) {
        return -E2BIG;
    }
    memcpy(slot->link.mailbox, reply, bytes);
    slot->reply_bytes = bytes;
    slot->message_bytes = 0;
    appvm_thread_resume(index);
    return 0;
}
