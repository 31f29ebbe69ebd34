// The test plays both sides on one thread: an app VM's pause runs the firmware's turn.
#include <errno.h>

#include "appvm/core/slot.h"
#include "check.h"

static struct {
    appvm_link_t *links[APPVM_SLOTS];
    int starting;
    void (*firmware_turn)(void);
    int allocations, start_error, kills, resumes;
    bool is_out_of_memory;
} fake;

void *appvm_thread_allocate(size_t bytes) {
    fake.allocations++;
    return fake.is_out_of_memory ? NULL : malloc(bytes);
}

int appvm_thread_start(int slot, void (*body)(void *), void *argument) {
    fake.starting = slot;
    if (!fake.start_error) {
        body(argument);
    }
    return fake.start_error;
}

void appvm_thread_kill(int slot) {
    (void)slot;
    fake.kills++;
}

void appvm_thread_resume(int slot) {
    (void)slot;
    fake.resumes++;
}

void appvm_thread_linger(int slot, atomic_size_t *until_nonzero, unsigned max_us) {
    (void)slot, (void)until_nonzero, (void)max_us;
}

void appvm_thread_pause(int slot) {
    (void)slot;
    if (fake.firmware_turn) {
        fake.firmware_turn();
    }
}

uint32_t appvm_thread_ticks_ms(void) {
    return 0;
}

void appvm_main(appvm_link_t *link) {
    fake.links[fake.starting] = link;
}

static int start(int slot, const char *source) {
    return appvm_slot_start(slot, &(appvm_job_t){.source_bytes = strlen(source)}, source);
}

TEST(a_start_that_fails_leaves_no_thread_to_kill) {
    CHECK_EQUAL(appvm_slot_start(0, &(appvm_job_t){.source_bytes = APPVM_MAILBOX_BYTES + 1}, ""), -E2BIG);
    fake.is_out_of_memory = true;
    CHECK_EQUAL(start(0, "pass"), -ENOMEM);
    fake.is_out_of_memory = false;
    fake.start_error = -EAGAIN;
    CHECK_EQUAL(start(0, "pass"), -EAGAIN);
    fake.start_error = 0;
    appvm_slot_kill(0);
    CHECK_EQUAL(fake.kills, 0);
}

TEST(each_slot_has_its_own_arena_and_keeps_it) {
    CHECK(start(0, "first") == 0 && start(1, "other") == 0);
    CHECK(fake.links[0]->heap != fake.links[1]->heap);
    CHECK(!memcmp(fake.links[0]->mailbox, "first", 5) && !memcmp(fake.links[1]->mailbox, "other", 5));
    fake.allocations = fake.kills = 0;
    CHECK_EQUAL(start(0, "again"), 0);
    CHECK(fake.allocations == 0 && fake.kills == 1);
}

static void answer_ping(void) {
    CHECK(appvm_slot_peek(0, 0) == 4 && !memcmp(appvm_slot_message(0), "ping", 4));
    CHECK_EQUAL(appvm_slot_peek(1, 0), 0);
    CHECK_EQUAL(appvm_slot_reply(0, "", APPVM_MAILBOX_BYTES + 1), -E2BIG);
    CHECK_EQUAL(appvm_slot_reply(0, "pong!", 5), 0);
}

TEST(the_two_sides_take_turns_with_the_mailbox) {
    start(0, "pass");
    appvm_link_t *link = fake.links[0];
    CHECK_EQUAL(appvm_slot_reply(0, "early", 5), -EPERM);
    memcpy(link->mailbox, "ping", 4);
    fake.firmware_turn = answer_ping;
    CHECK(link->exchange(link, 4) == 5 && !memcmp(link->mailbox, "pong!", 5));
    fake.firmware_turn = NULL;
    CHECK_EQUAL(appvm_slot_reply(0, "twice", 5), -EPERM);
    CHECK_EQUAL(fake.resumes, 1);
}

TEST(a_message_never_exceeds_the_mailbox_and_dies_with_its_vm) {
    start(0, "pass");
    fake.links[0]->exchange(fake.links[0], SIZE_MAX);
    CHECK_EQUAL(appvm_slot_peek(0, 0), APPVM_MAILBOX_BYTES);
    appvm_slot_kill(0);
    CHECK_EQUAL(appvm_slot_peek(0, 0), 0);
    CHECK_EQUAL(appvm_slot_reply(0, "late", 4), -EPERM);
}
