#include <errno.h>

#include "check.h"
#include "signature/core/signature.h"
#include "vectors.h" // Made with OpenSSL, by test_cores.py.

#define BYTES(array) ((signature_bytes_t){array, sizeof(array)})

TEST(a_signature_holds_for_its_key_and_message_alone) {
    CHECK_EQUAL(signature_verify(BYTES(key), BYTES(message), BYTES(signature)), 0);
    CHECK_EQUAL(signature_verify(BYTES(other_key), BYTES(message), BYTES(signature)), -EBADMSG);
    signature_bytes_t shorter = {message, sizeof(message) - 1};
    CHECK_EQUAL(signature_verify(BYTES(key), shorter, BYTES(signature)), -EBADMSG);
}

TEST(a_key_on_a_curve_of_another_size_is_unusable) {
    CHECK_EQUAL(signature_verify(BYTES(p384_key), BYTES(message), BYTES(p384_signature)), -EINVAL);
}

TEST(a_key_or_a_signature_that_is_cut_short_is_refused) {
    for (size_t size = 0; size < sizeof(key); size++) {
        CHECK_EQUAL(signature_verify((signature_bytes_t){key, size}, BYTES(message), BYTES(signature)), -EINVAL);
    }
    for (size_t size = 0; size < sizeof(signature); size++) {
        CHECK_EQUAL(signature_verify(BYTES(key), BYTES(message), (signature_bytes_t){signature, size}), -EBADMSG);
    }
}
