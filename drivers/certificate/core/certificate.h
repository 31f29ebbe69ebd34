// Makes the device's TLS key and certificates, with the mbedtls that the build already has.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CERTIFICATE_MAX_BYTES 768
#define CERTIFICATE_ADDRESS_BYTES 4

// Each call takes long, and shares nothing, so any thread may make it. Each writes DER to `out`,
// and returns its size, or -EIO.

// A new P-256 private key.
int certificate_make_key(uint8_t out[CERTIFICATE_MAX_BYTES]);

// The certificate that clients are told to trust. It can vouch only for private addresses and
// .local names, so that a stolen key cannot pass for a site on the internet.
int certificate_make_authority(const uint8_t *key, size_t key_size, uint8_t out[CERTIFICATE_MAX_BYTES]);

// The server's certificate at this IPv4 address. It has the authority's key, and is signed by it.
int certificate_make_server(const uint8_t *key, size_t key_size, const uint8_t address[CERTIFICATE_ADDRESS_BYTES],
    uint8_t out[CERTIFICATE_MAX_BYTES]);
