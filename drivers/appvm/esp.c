// App VMs as FreeRTOS tasks, on the core that the firmware does not use.
#include <errno.h>

#include "esp_heap_caps.h"
#include "esp_timer.h"
#include "freertos/FreeRTOS.h"
#include "freertos/idf_additions.h"
#include "freertos/task.h"

#include "core/link.h"
#include "core/thread.h"

#define EXTERNAL_RAM (MALLOC_CAP_SPIRAM | MALLOC_CAP_8BIT)
#define CONTEXT_STACK_BYTES 4096 // Beyond the quota: saved registers, and the task's first frames.

// Takes turns with the idle task, so that an endless loop does not trip the task watchdog.
#define PRIORITY tskIDLE_PRIORITY

void mp_hal_wake_main_task(void); // The ESP32 port's.

static TaskHandle_t tasks[APPVM_SLOTS];

void *appvm_thread_allocate(size_t bytes) {
    return heap_caps_malloc(bytes, EXTERNAL_RAM);
}

int appvm_thread_start(int slot, void (*body)(void *), void *argument) {
    BaseType_t other_core = !xPortGetCoreID();
    BaseType_t status = xTaskCreatePinnedToCoreWithCaps(body, "app",
        APPVM_STACK_BYTES + CONTEXT_STACK_BYTES, argument, PRIORITY, &tasks[slot], other_core,
        EXTERNAL_RAM);
    return status == pdPASS ? 0 : -ENOMEM;
}

// This suspends the task, waits until it has left its core, and only then frees its stack.
// A task cannot be suspended inside a critical section, so it holds no spinlock of the kernel.
void appvm_thread_kill(int slot) {
    vTaskDeleteWithCaps(tasks[slot]);
}

void appvm_thread_resume(int slot) {
    xTaskNotifyGive(tasks[slot]);
}

// Spins, since the shortest sleep is a whole tick.
void appvm_thread_linger(int slot, atomic_size_t *until_nonzero, unsigned max_us) {
    (void)slot;
    int64_t end = esp_timer_get_time() + max_us;
    while (!*until_nonzero && esp_timer_get_time() < end) {
    }
}

void appvm_thread_pause(int slot) {
    (void)slot;
    mp_hal_wake_main_task();
    ulTaskNotifyTake(pdTRUE, portMAX_DELAY);
}

uint32_t appvm_thread_ticks_ms(void) {
    return esp_timer_get_time() / 1000;
}
