// The module _cipher: AES-256-GCM, from the mbedtls that the build already has for TLS.
// typings/_cipher.pyi describes it.
#include "mbedtls/gcm.h"
#include "py/mperrno.h"
#include "py/runtime.h"

#define KEY_BYTES 32
#define NONCE_BYTES 12
#define TAG_BYTES 16

static mp_buffer_info_t bytes_of(mp_obj_t object) {
    mp_buffer_info_t buffer;
    mp_get_buffer_raise(object, &buffer, MP_BUFFER_READ);
    return buffer;
}

// `args` are the key, the nonce, the label and the data. The tag follows the encrypted bytes.
static mp_obj_t run_gcm(const mp_obj_t *args, bool is_encrypting) {
    mp_buffer_info_t key = bytes_of(args[0]), nonce = bytes_of(args[1]);
    mp_buffer_info_t label = bytes_of(args[2]), data = bytes_of(args[3]);
    if (key.len != KEY_BYTES || nonce.len != NONCE_BYTES || (!is_encrypting && data.len < TAG_BYTES)) {
        mp_raise_ValueError(MP_ERROR_TEXT("wrong size of key, nonce or data"));
    }
    size_t size = is_encrypting ? data.len : data.len - TAG_BYTES;
    vstr_t result;
    vstr_init_len(&result, is_encrypting ? size + TAG_BYTES : size);
    const uint8_t *in = data.buf;
    uint8_t *out = (uint8_t *)result.buf;

    mbedtls_gcm_context context; // Nothing raises until it is freed.
    mbedtls_gcm_init(&context);
    int status = mbedtls_gcm_setkey(&context, MBEDTLS_CIPHER_ID_AES, key.buf, 8 * KEY_BYTES);
    if (status == 0 && is_encrypting) {
        status = mbedtls_gcm_crypt_and_tag(&context, MBEDTLS_GCM_ENCRYPT, size, nonce.buf, NONCE_BYTES,
            label.buf, label.len, in, out, TAG_BYTES, out + size);
    } else if (status == 0) {
        status = mbedtls_gcm_auth_decrypt(&context, size, nonce.buf, NONCE_BYTES,
            label.buf, label.len, in + size, TAG_BYTES, in, out);
    }
    mbedtls_gcm_free(&context);

    if (status == MBEDTLS_ERR_GCM_AUTH_FAILED) {
        mp_raise_ValueError(MP_ERROR_TEXT("changed, or made with another key"));
    } else if (status != 0) {
        mp_raise_OSError(MP_EIO);
    }
    return mp_obj_new_bytes_from_vstr(&result);
}

static mp_obj_t cipher_encrypt(size_t n_args, const mp_obj_t *args) {
    (void)n_args;
    return run_gcm(args, true);
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(encrypt_obj, 4, 4, cipher_encrypt);

static mp_obj_t cipher_decrypt(size_t n_args, const mp_obj_t *args) {
    (void)n_args;
    return run_gcm(args, false);
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(decrypt_obj, 4, 4, cipher_decrypt);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__cipher) },
    { MP_ROM_QSTR(MP_QSTR_encrypt), MP_ROM_PTR(&encrypt_obj) },
    { MP_ROM_QSTR(MP_QSTR_decrypt), MP_ROM_PTR(&decrypt_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t cipher_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__cipher, cipher_module);
