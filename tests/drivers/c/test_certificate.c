// What the certificates say is checked with OpenSSL, in tests/channels/remote/test_https.py.
#include <errno.h>
#include <string.h>

#include "certificate/core/certificate.h"
#include "check.h"

static const uint8_t address[] = {192, 168, 1, 20};
static uint8_t key[CERTIFICATE_MAX_BYTES], out[CERTIFICATE_MAX_BYTES];

TEST(each_key_is_new) {
    int size = certificate_make_key(key);
    CHECK_EQUAL(certificate_make_key(out), size);
    CHECK_EQUAL(size > 0 && memcmp(key, out, (size_t)size) != 0, 1);
}

// A certificate is a DER sequence, whose own length is in its third and fourth bytes.
TEST(a_certificate_starts_its_buffer) {
    size_t key_size = (size_t)certificate_make_key(key);
    int size = certificate_make_authority(key, key_size, out);
    CHECK_EQUAL(size, 4 + (out[2] << 8 | out[3]));
    size = certificate_make_server(key, key_size, address, out);
    CHECK_EQUAL(size, 4 + (out[2] << 8 | out[3]));
}

TEST(a_key_that_is_cut_short_is_refused) {
    size_t key_size = (size_t)certificate_make_key(key);
    for (size_t size = 0; size < key_size; size++) {
        CHECK_EQUAL(certificate_make_server(key, size, address, out), -EIO);
    }
}
