// The event loop's idle wait. MicroPython's ESP32 port wakes at every FreeRTOS tick, 1,000 times a
// second, to look at each socket. This one sleeps until its deadline, or until something wakes the
// main task. The serial line, Pin.irq and the app VMs do that themselves; lwIP is made to here.
// CMakeLists.txt has the linker send both calls to this file.
#include "lwip/api.h"
#include "py/mphal.h"
#include "py/mpthread.h"
#include "py/runtime.h"

#define LONGEST_WAIT_MS 60000 // pdMS_TO_TICKS overflows past an hour.

void __real_mp_event_wait_ms(mp_uint_t timeout_ms);
struct netconn *__real_netconn_new_with_proto_and_callback(enum netconn_type type, u8_t protocol,
    netconn_callback callback);

static netconn_callback tell_socket; // lwIP gives every socket the same one.

void __wrap_mp_event_wait_ms(mp_uint_t timeout_ms) {
    if (xTaskGetCurrentTaskHandle() != mp_main_task_handle) {
        __real_mp_event_wait_ms(timeout_ms);
        return;
    }
    MP_THREAD_GIL_EXIT();
    ulTaskNotifyTake(pdTRUE, pdMS_TO_TICKS(MIN(timeout_ms, LONGEST_WAIT_MS)));
    MP_THREAD_GIL_ENTER();
    mp_event_handle_nowait(); // Now, so that the caller sees what an interrupt's handler has set.
}

// Runs in lwIP's task. The socket is told first, so that it is ready when the main task looks.
static void on_socket_event(struct netconn *connection, enum netconn_evt event, u16_t size) {
    tell_socket(connection, event, size);
    if (event != NETCONN_EVT_RCVMINUS && event != NETCONN_EVT_SENDMINUS) {
        mp_hal_wake_main_task();
    }
}

// A connection that a listener accepts inherits its callback.
struct netconn *__wrap_netconn_new_with_proto_and_callback(enum netconn_type type, u8_t protocol,
    netconn_callback callback) {
    if (callback) {
        tell_socket = callback;
        callback = on_socket_event;
    }
    return __real_netconn_new_with_proto_and_callback(type, protocol, callback);
}
