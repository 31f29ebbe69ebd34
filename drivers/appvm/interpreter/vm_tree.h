// The tree that MicroPython's parser gives its compiler.
#pragma once

#include "py/lexer.h"
#include "py/parse.h"

// The kinds of node, numbered as py/compile.c does.
enum {
#define DEF_RULE(rule, ...) PN_##rule,
#define DEF_RULE_NC(...)
#include "py/grammar.h"
#undef DEF_RULE
#undef DEF_RULE_NC
    PN_const_object,
#define DEF_RULE(...)
#define DEF_RULE_NC(rule, ...) PN_##rule,
#include "py/grammar.h"
};

static inline mp_parse_node_t *children(mp_parse_node_t node) {
    return ((mp_parse_node_struct_t *)node)->nodes;
}

static inline size_t count_of(mp_parse_node_t node) {
    bool has_some = MP_PARSE_NODE_IS_STRUCT(node) && !MP_PARSE_NODE_IS_STRUCT_KIND(node, PN_const_object);
    return has_some ? MP_PARSE_NODE_STRUCT_NUM_NODES((mp_parse_node_struct_t *)node) : 0;
}

static inline mp_parse_node_t new_node(int kind, uint32_t line, mp_parse_node_t first, mp_parse_node_t second) {
    mp_parse_node_struct_t *node = m_malloc(sizeof(*node) + 2 * sizeof(mp_parse_node_t));
    node->source_line = line;
    node->kind_num_nodes = kind | (second ? 2 : 1) << 8;
    node->nodes[0] = first;
    node->nodes[1] = second;
    return (mp_parse_node_t)node;
}

static inline mp_parse_node_t name_node(qstr name) {
    return mp_parse_node_new_leaf(MP_PARSE_NODE_ID, name);
}

// In vm_unpacking.c. The first gives what takes the node's place.
mp_parse_node_t vm_unpack_displays(mp_parse_node_t node, qstr file);
void vm_next_token(mp_lexer_t *lexer);
