// The module _ranking. typings/_ranking.pyi describes it.
#include <string.h>

#include "common/binding.h"
#include "ranking/core/ranking.h"

#define MOST_ENTRIES (1 << RANKING_NUMBER_BITS)

static size_t length_of(mp_obj_t sequence, size_t most) {
    return binding_int(mp_obj_len(sequence), 0, most);
}

static ranking_t ranking_of(mp_obj_t tables) {
    mp_obj_t *items;
    mp_obj_get_array_fixed_n(tables, 5, &items);
    ranking_t self = { .count = length_of(items[2], MOST_ENTRIES), .terms = length_of(items[3], RANKING_MOST_TERMS) };
    self.owners = binding_buffer(items[0], MP_BUFFER_READ, self.count * sizeof(uint16_t));
    self.traits = binding_buffer(items[1], MP_BUFFER_READ, self.count);
    self.masks = binding_buffer(items[2], MP_BUFFER_READ, self.count * sizeof(uint16_t));
    self.weights = binding_buffer(items[3], MP_BUFFER_READ, self.terms * sizeof(uint16_t));
    self.asks_when = mp_obj_is_true(items[4]);
    return self;
}

static ranking_postings_t postings_of(mp_obj_t pair) {
    mp_obj_t *items;
    mp_buffer_info_t entries;
    mp_obj_get_array_fixed_n(pair, 2, &items);
    mp_get_buffer_raise(items[1], &entries, MP_BUFFER_READ);
    return (ranking_postings_t) { binding_int(items[0], 0, MOST_ENTRIES), entries.len, entries.buf };
}

static mp_obj_t record(mp_obj_t bucket_in, mp_obj_t size, mp_obj_t key_in) {
    mp_buffer_info_t bucket, key;
    mp_get_buffer_raise(bucket_in, &bucket, MP_BUFFER_READ);
    mp_get_buffer_raise(key_in, &key, MP_BUFFER_READ);
    const byte *at = bucket.buf, *end = at + binding_int(size, 0, bucket.len), *wanted = key.buf;
    while (key.len && (size_t)(end - at) >= key.len) {
        const byte *next = at + 1;
        while (next < end && *next != wanted[0]) {
            next++;
        }
        if ((size_t)(next - at) > key.len && at[key.len - 1] == wanted[key.len - 1] && !memcmp(at, wanted, key.len)) {
            return mp_obj_new_bytes(at + key.len, next - at - key.len);
        }
        at = next;
    }
    return mp_const_empty_bytes;
}
static MP_DEFINE_CONST_FUN_OBJ_3(record_obj, record);

static mp_obj_t mark(mp_obj_t masks_in, mp_obj_t postings, mp_obj_t bit) {
    size_t count = length_of(masks_in, MOST_ENTRIES), segments;
    uint16_t *masks = binding_buffer(masks_in, MP_BUFFER_WRITE, count * sizeof(uint16_t));
    mp_obj_t *pairs;
    mp_obj_get_array(postings, &segments, &pairs);
    for (size_t at = 0; at < segments; at++) {
        ranking_mark(masks, count, postings_of(pairs[at]), binding_int(bit, 0, UINT16_MAX));
    }
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_3(mark_obj, mark);

static bool is_trusted(void *trust, size_t number) {
    return mp_obj_is_true(mp_call_function_1(MP_OBJ_FROM_PTR(trust), MP_OBJ_NEW_SMALL_INT(number)));
}

static mp_obj_t seeds(size_t n_args, const mp_obj_t *args) {
    ranking_t self = ranking_of(args[0]);
    size_t size = binding_int(args[2], 1, MOST_ENTRIES), terms, segments;
    ranking_seeds_t seeds = { m_new0(uint32_t, size), size, mp_obj_get_int(args[3]), is_trusted, MP_OBJ_TO_PTR(args[4]) };
    mp_obj_t *postings, *pairs, numbers = mp_obj_new_list(0, NULL);
    mp_obj_get_array(args[1], &terms, &postings);
    for (size_t term = 0; term < MIN(terms, self.terms); term++) {
        mp_obj_get_array(postings[term], &segments, &pairs);
        while (segments--) {
            ranking_sow(&self, &seeds, postings_of(pairs[segments]), term);
        }
    }
    for (size_t at = 0; at < size; at++) {
        if (seeds.best[at]) {
            mp_obj_list_append(numbers, MP_OBJ_NEW_SMALL_INT(seeds.best[at] % MOST_ENTRIES));
        }
    }
    return numbers;
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(seeds_obj, 5, 5, seeds);

static mp_obj_t score(mp_obj_t tables, mp_obj_t number) {
    ranking_t self = ranking_of(tables);
    return MP_OBJ_NEW_SMALL_INT(ranking_score(&self, binding_int(number, 0, (mp_int_t)self.count - 1)));
}
static MP_DEFINE_CONST_FUN_OBJ_2(score_obj, score);

static const mp_rom_map_elem_t globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR__ranking) },
    { MP_ROM_QSTR(MP_QSTR_MOST_TERMS), MP_ROM_INT(RANKING_MOST_TERMS) },
    { MP_ROM_QSTR(MP_QSTR_BY_NAMED_SPEAKER), MP_ROM_INT(RANKING_BY_NAMED_SPEAKER) },
    { MP_ROM_QSTR(MP_QSTR_NEAR), MP_ROM_INT(RANKING_NEAR) },
    { MP_ROM_QSTR(MP_QSTR_record), MP_ROM_PTR(&record_obj) },
    { MP_ROM_QSTR(MP_QSTR_mark), MP_ROM_PTR(&mark_obj) },
    { MP_ROM_QSTR(MP_QSTR_seeds), MP_ROM_PTR(&seeds_obj) },
    { MP_ROM_QSTR(MP_QSTR_score), MP_ROM_PTR(&score_obj) },
};
static MP_DEFINE_CONST_DICT(globals, globals_table);

const mp_obj_module_t ranking_module = { .base = { &mp_type_module }, .globals = (mp_obj_dict_t *)&globals };
MP_REGISTER_MODULE(MP_QSTR__ranking, ranking_module);
