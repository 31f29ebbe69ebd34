// Refuses the spaces and marks that come with source pasted from a web page or a word processor.
// MicroPython would take any of them for a letter of a name. In a string or a comment they are fine.
#include "py/lexer.h"
#include "py/runtime.h"
#include "py/unicode.h"

#include "vm_tree.h"

#define SPACE "an unusual space", "Type a plain space"
#define UNSEEN "an invisible mark", "Delete it"
#define SIGN "not part of Python", "Type the plain sign, or put it in a string"

// The first range that holds a character counts.
static const struct {
    unichar first, last;
    const char *what, *advice;
} strays[] = {
    { 0xa0, 0xa0, "a no-break space", "Type a plain space" },
    { 0xad, 0xad, UNSEEN },
    { 0x2000, 0x200a, SPACE },
    { 0x200b, 0x200f, UNSEEN },
    { 0x2010, 0x2015, "a dash", "Type -" },
    { 0x2018, 0x201f, "a curly quote", "Type ' or \"" },
    { 0x2028, 0x202e, UNSEEN },
    { 0x202f, 0x202f, SPACE },
    { 0x205f, 0x205f, SPACE },
    { 0x2060, 0x206f, UNSEEN },
    { 0x3000, 0x3000, SPACE },
    { 0xfeff, 0xfeff, UNSEEN },
    { 0x80, 0xb4, SIGN },
    { 0xb6, 0xbf, SIGN },
    { 0xd7, 0xd7, SIGN },
    { 0xf7, 0xf7, SIGN },
    { 0x2016, 0x205e, SIGN },
    { 0x2190, 0x2bff, SIGN },
    { 0x3001, 0x3003, SIGN },
    { 0x3008, 0x3020, SIGN },
    { 0xff01, 0xff20, SIGN },
    { 0xff3b, 0xff40, SIGN },
    { 0xff5b, 0xff65, SIGN },
    { 0x1f000, 0x1ffff, SIGN },
};

static void check_character(const mp_lexer_t *lexer, unichar character) {
    for (size_t i = 0; i < MP_ARRAY_SIZE(strays); i++) {
        if (strays[i].first <= character && character <= strays[i].last) {
            mp_obj_t error = mp_obj_new_exception_msg_varg(&mp_type_SyntaxError,
                MP_ERROR_TEXT("U+%04X is %s. %s"), (unsigned)character, strays[i].what, strays[i].advice);
            mp_obj_exception_add_traceback(error, lexer->source_name, lexer->tok_line, MP_QSTRnull);
            nlr_raise(error);
        }
    }
}

static void check_token(const mp_lexer_t *lexer) {
    const byte *next = (const byte *)lexer->vstr.buf, *end = next + lexer->vstr.len;
    // A name ends in a zero byte, so not even broken UTF-8 leads past it.
    for (; lexer->tok_kind == MP_TOKEN_NAME && next < end; next = utf8_next_char(next)) {
        if (UTF8_IS_NONASCII(*next)) {
            check_character(lexer, utf8_get_char(next));
        }
    }
}

void __wrap_mp_lexer_to_next(mp_lexer_t *lexer) {
    if (lexer->tok_column == 1) {
        check_token(lexer); // The file's first token is read before the parser asks for any.
    }
    vm_next_token(lexer);
    check_token(lexer);
}
