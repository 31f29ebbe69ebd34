#include "certificate.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "mbedtls/ctr_drbg.h"
#include "mbedtls/entropy.h"
#include "mbedtls/oid.h"
#include "mbedtls/sha256.h"
#include "mbedtls/x509_crt.h"

#define LOCAL_NAME "tabclaw.local"
#define NAME_BYTES 48
#define SERIAL_BYTES 16
#define DIGEST_BYTES 32

// The clock may be unset, so the dates are fixed. Apple limits the life of those that begin later.
#define NOT_BEFORE "20190101000000"
#define NOT_AFTER "99991231235959" // RFC 5280's "never".

// RFC 5280's NameConstraints, for which mbedtls has no writer.
#define NETWORK(a, b, mask_a, mask_b) 0x30, 10, 0x87, 8, a, b, 0, 0, mask_a, mask_b, 0, 0
static const uint8_t local_only[] = {
    0x30, 83, 0xA0, 81,
    0x30, 7, 0x82, 5, 'l', 'o', 'c', 'a', 'l',
    NETWORK(10, 0, 255, 0),
    NETWORK(100, 64, 255, 192),
    NETWORK(127, 0, 255, 0),
    NETWORK(169, 254, 255, 255),
    NETWORK(172, 16, 255, 240),
    NETWORK(192, 168, 255, 255),
};

typedef struct {
    mbedtls_entropy_context entropy;
    mbedtls_ctr_drbg_context random;
    mbedtls_pk_context key;
    mbedtls_x509write_cert draft;
} work_t;

static bool begin(work_t *work) {
    mbedtls_entropy_init(&work->entropy);
    mbedtls_ctr_drbg_init(&work->random);
    mbedtls_pk_init(&work->key);
    mbedtls_x509write_crt_init(&work->draft);
    return mbedtls_ctr_drbg_seed(&work->random, mbedtls_entropy_func, &work->entropy, NULL, 0) == 0;
}

// `size` is what mbedtls wrote, at the end of `out`, or is negative.
static int finish(work_t *work, int size, uint8_t *out) {
    mbedtls_x509write_crt_free(&work->draft);
    mbedtls_pk_free(&work->key);
    mbedtls_ctr_drbg_free(&work->random);
    mbedtls_entropy_free(&work->entropy);
    if (size <= 0) {
        return -EIO;
    }
    memmove(out, out + CERTIFICATE_MAX_BYTES - size, (size_t)size);
    return size;
}

// A name holds the start of the public key's SHA-256, so that two devices' names differ.
static bool set_names(work_t *work, bool is_authority, uint8_t *scratch) {
    uint8_t digest[DIGEST_BYTES];
    int size = mbedtls_pk_write_pubkey_der(&work->key, scratch, CERTIFICATE_MAX_BYTES);
    if (size <= 0 || mbedtls_sha256(scratch + CERTIFICATE_MAX_BYTES - size, (size_t)size, digest, 0) != 0) {
        return false;
    }
    char server[NAME_BYTES], authority[NAME_BYTES];
    snprintf(server, sizeof(server), "CN=tabclaw %02x%02x%02x%02x", digest[0], digest[1], digest[2], digest[3]);
    snprintf(authority, sizeof(authority), "%.32s authority", server);
    return mbedtls_x509write_crt_set_issuer_name(&work->draft, authority) == 0
           && mbedtls_x509write_crt_set_subject_name(&work->draft, is_authority ? authority : server) == 0;
}

static bool set_basics(work_t *work) {
    mbedtls_x509write_cert *draft = &work->draft;
    uint8_t serial[SERIAL_BYTES] = { 1 }; // So that it is positive, with no leading zero.
    mbedtls_x509write_crt_set_md_alg(draft, MBEDTLS_MD_SHA256);
    mbedtls_x509write_crt_set_subject_key(draft, &work->key);
    mbedtls_x509write_crt_set_issuer_key(draft, &work->key);
    return mbedtls_ctr_drbg_random(&work->random, serial + 1, sizeof(serial) - 1) == 0
           && mbedtls_x509write_crt_set_serial_raw(draft, serial, sizeof(serial)) == 0
           && mbedtls_x509write_crt_set_validity(draft, NOT_BEFORE, NOT_AFTER) == 0
           && mbedtls_x509write_crt_set_subject_key_identifier(draft) == 0
           && mbedtls_x509write_crt_set_authority_key_identifier(draft) == 0;
}

static bool set_authority(mbedtls_x509write_cert *draft) {
    return mbedtls_x509write_crt_set_basic_constraints(draft, true, 0) == 0
           && mbedtls_x509write_crt_set_key_usage(draft, MBEDTLS_X509_KU_KEY_CERT_SIGN) == 0
           && mbedtls_x509write_crt_set_extension(draft, MBEDTLS_OID_NAME_CONSTRAINTS,
        MBEDTLS_OID_SIZE(MBEDTLS_OID_NAME_CONSTRAINTS), true, local_only, sizeof(local_only)) == 0;
}

static bool set_server(mbedtls_x509write_cert *draft, const uint8_t *address) {
    mbedtls_x509_san_list name = { .node.type = MBEDTLS_X509_SAN_DNS_NAME };
    name.node.san.unstructured_name = (mbedtls_x509_buf) { .p = (uint8_t *)LOCAL_NAME, .len = strlen(LOCAL_NAME) };
    mbedtls_x509_san_list names = { .node.type = MBEDTLS_X509_SAN_IP_ADDRESS, .next = &name };
    names.node.san.unstructured_name = (mbedtls_x509_buf) { .p = (uint8_t *)address, .len = CERTIFICATE_ADDRESS_BYTES };
    return mbedtls_x509write_crt_set_basic_constraints(draft, false, -1) == 0
           && mbedtls_x509write_crt_set_key_usage(draft, MBEDTLS_X509_KU_DIGITAL_SIGNATURE) == 0
           && mbedtls_x509write_crt_set_subject_alternative_name(draft, &names) == 0;
}

// Both are for TLS servers only: not for signing programs or mail.
static bool set_purpose(mbedtls_x509write_cert *draft) {
    mbedtls_asn1_sequence purpose = {
        .buf = { MBEDTLS_ASN1_OID, MBEDTLS_OID_SIZE(MBEDTLS_OID_SERVER_AUTH), (uint8_t *)MBEDTLS_OID_SERVER_AUTH },
    };
    return mbedtls_x509write_crt_set_ext_key_usage(draft, &purpose) == 0;
}

// Without an address, the authority's.
static int make_certificate(const uint8_t *key, size_t key_size, const uint8_t *address, uint8_t *out) {
    work_t work;
    int size = -1;
    if (begin(&work)
        && mbedtls_pk_parse_key(&work.key, key, key_size, NULL, 0, mbedtls_ctr_drbg_random, &work.random) == 0
        && set_names(&work, address == NULL, out) && set_basics(&work) && set_purpose(&work.draft)
        && (address ? set_server(&work.draft, address) : set_authority(&work.draft))) {
        size = mbedtls_x509write_crt_der(&work.draft, out, CERTIFICATE_MAX_BYTES, mbedtls_ctr_drbg_random, &work.random);
    }
    return finish(&work, size, out);
}

int certificate_make_key(uint8_t out[CERTIFICATE_MAX_BYTES]) {
    work_t work;
    int size = -1;
    if (begin(&work) && mbedtls_pk_setup(&work.key, mbedtls_pk_info_from_type(MBEDTLS_PK_ECKEY)) == 0
        && mbedtls_ecp_gen_key(MBEDTLS_ECP_DP_SECP256R1, mbedtls_pk_ec(work.key), mbedtls_ctr_drbg_random, &work.random) == 0) {
        size = mbedtls_pk_write_key_der(&work.key, out, CERTIFICATE_MAX_BYTES);
    }
    return finish(&work, size, out);
}

int certificate_make_authority(const uint8_t *key, size_t key_size, uint8_t out[CERTIFICATE_MAX_BYTES]) {
    return make_certificate(key, key_size, NULL, out);
}

int certificate_make_server(const uint8_t *key, size_t key_size, const uint8_t address[CERTIFICATE_ADDRESS_BYTES],
    uint8_t out[CERTIFICATE_MAX_BYTES]) {
    return make_certificate(key, key_size, address, out);
}
