// Lets other Python threads run while a TLS handshake computes on its curves, which is nearly all of
// its time. The linker sends each of these functions here. system/net/handshake.py gives the thread.
#include <stdbool.h>

#include "mbedtls/ecp.h"
#include "mbedtls/ssl.h"
#include "py/mpthread.h"
#include "py/runtime.h"

typedef int (*generate_t)(void *state, unsigned char *out, size_t size);

typedef struct {
    generate_t generate;
    void *state;
} random_t;

// Only then is the GIL known to be held: drivers/certificate computes without it.
static _Thread_local bool is_in_handshake;

__typeof__(mbedtls_ssl_handshake) __real_mbedtls_ssl_handshake, __wrap_mbedtls_ssl_handshake;
__typeof__(mbedtls_ecp_mul_restartable) __real_mbedtls_ecp_mul_restartable, __wrap_mbedtls_ecp_mul_restartable;
__typeof__(mbedtls_ecp_muladd_restartable) __real_mbedtls_ecp_muladd_restartable, __wrap_mbedtls_ecp_muladd_restartable;

// A context's connections share its generator, and only the GIL guards that.
static int generate_with_gil(void *state, unsigned char *out, size_t size) {
    const random_t *source = state;
    MP_THREAD_GIL_ENTER();
    int status = source->generate(source->state, out, size);
    MP_THREAD_GIL_EXIT();
    return status;
}

int __wrap_mbedtls_ssl_handshake(mbedtls_ssl_context *ssl) {
    is_in_handshake = true;
    int status = __real_mbedtls_ssl_handshake(ssl);
    is_in_handshake = false;
    return status;
}

int __wrap_mbedtls_ecp_mul_restartable(mbedtls_ecp_group *group, mbedtls_ecp_point *out, const mbedtls_mpi *m,
    const mbedtls_ecp_point *p, generate_t generate, void *state, mbedtls_ecp_restart_ctx *restart) {
    if (!is_in_handshake || !generate) {
        return __real_mbedtls_ecp_mul_restartable(group, out, m, p, generate, state, restart);
    }
    random_t source = { generate, state };
    MP_THREAD_GIL_EXIT();
    int status = __real_mbedtls_ecp_mul_restartable(group, out, m, p, generate_with_gil, &source, restart);
    MP_THREAD_GIL_ENTER();
    return status;
}

int __wrap_mbedtls_ecp_muladd_restartable(mbedtls_ecp_group *group, mbedtls_ecp_point *out, const mbedtls_mpi *m,
    const mbedtls_ecp_point *p, const mbedtls_mpi *n, const mbedtls_ecp_point *q, mbedtls_ecp_restart_ctx *restart) {
    if (!is_in_handshake) {
        return __real_mbedtls_ecp_muladd_restartable(group, out, m, p, n, q, restart);
    }
    MP_THREAD_GIL_EXIT();
    int status = __real_mbedtls_ecp_muladd_restartable(group, out, m, p, n, q, restart);
    MP_THREAD_GIL_ENTER();
    return status;
}
