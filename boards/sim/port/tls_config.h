// MicroPython's mbedtls settings, plus what ESP-IDF turns on by default.
#pragma once

#include <time.h>

// Certificate dates are checked against the device's clock, not the host's.
time_t sim_unix_time(time_t *out);
#define MBEDTLS_PLATFORM_TIME_MACRO sim_unix_time

#define MBEDTLS_BASE64_C
#define MBEDTLS_ECP_NIST_OPTIM
#define MBEDTLS_PEM_PARSE_C
#define MBEDTLS_PK_WRITE_C
#define MBEDTLS_PKCS1_V21
#define MBEDTLS_X509_CREATE_C
#define MBEDTLS_X509_CRT_WRITE_C

#include "extmod/mbedtls/mbedtls_config_common.h"
