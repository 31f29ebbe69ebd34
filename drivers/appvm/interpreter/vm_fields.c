// Gives each class that annotates names a tuple of them, `_annotated`, for `dataclasses` and
// `typing.NamedTuple`. MicroPython's compiler drops annotations, so this is added to what it reads.
#include "py/cstack.h"
#include "py/parse.h"
#include "py/runtime.h"

mp_parse_tree_t __real_mp_parse(struct _mp_lexer_t *lexer, mp_parse_input_kind_t kind);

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

#define CLASS_BODY 2

static mp_parse_node_t *children(mp_parse_node_t node) {
    return ((mp_parse_node_struct_t *)node)->nodes;
}

static size_t count_of(mp_parse_node_t node) {
    bool has_some = MP_PARSE_NODE_IS_STRUCT(node) && !MP_PARSE_NODE_IS_STRUCT_KIND(node, PN_const_object);
    return has_some ? MP_PARSE_NODE_STRUCT_NUM_NODES((mp_parse_node_struct_t *)node) : 0;
}

static mp_parse_node_t new_node(int kind, uint32_t line, mp_parse_node_t first, mp_parse_node_t second) {
    mp_parse_node_struct_t *node = m_malloc(sizeof(*node) + 2 * sizeof(mp_parse_node_t));
    node->source_line = line;
    node->kind_num_nodes = kind | (second ? 2 : 1) << 8;
    node->nodes[0] = first;
    node->nodes[1] = second;
    return (mp_parse_node_t)node;
}

static mp_parse_node_t name_node(qstr name) {
    return mp_parse_node_new_leaf(MP_PARSE_NODE_ID, name);
}

static void collect_names(mp_parse_node_t node, mp_obj_t names) {
    if (MP_PARSE_NODE_IS_STRUCT_KIND(node, PN_suite_block_stmts) || MP_PARSE_NODE_IS_STRUCT_KIND(node, PN_simple_stmt_2)) {
        for (size_t i = 0; i < count_of(node); i++) {
            collect_names(children(node)[i], names);
        }
    } else if (MP_PARSE_NODE_IS_STRUCT_KIND(node, PN_expr_stmt) && MP_PARSE_NODE_IS_ID(children(node)[0])
               && MP_PARSE_NODE_IS_STRUCT_KIND(children(node)[1], PN_annassign)) {
        mp_parse_node_t type = children(children(node)[1])[0];
        if ((count_of(type) ? children(type)[0] : type) != name_node(MP_QSTR_ClassVar)) {
            mp_obj_list_append(names, MP_OBJ_NEW_QSTR(MP_PARSE_NODE_LEAF_ARG(children(node)[0])));
        }
    }
}

static void add_names(mp_parse_node_t class_node) {
    mp_parse_node_t *body = &children(class_node)[CLASS_BODY];
    mp_obj_list_t *names = MP_OBJ_TO_PTR(mp_obj_new_list(0, NULL));
    collect_names(*body, MP_OBJ_FROM_PTR(names));
    if (names->len) {
        uint32_t line = ((mp_parse_node_struct_t *)class_node)->source_line;
        mp_obj_t tuple = mp_obj_new_tuple(names->len, names->items);
        mp_parse_node_t value = new_node(PN_const_object, line, (mp_parse_node_t)tuple, MP_PARSE_NODE_NULL);
        mp_parse_node_t statement = new_node(PN_expr_stmt, line, name_node(MP_QSTR__annotated), value);
        *body = new_node(PN_suite_block_stmts, line, statement, *body);
    }
}

static void visit(mp_parse_node_t node) {
    mp_cstack_check();
    for (size_t i = 0; i < count_of(node); i++) {
        visit(children(node)[i]);
    }
    if (MP_PARSE_NODE_IS_STRUCT_KIND(node, PN_classdef)) {
        add_names(node);
    }
}

mp_parse_tree_t __wrap_mp_parse(struct _mp_lexer_t *lexer, mp_parse_input_kind_t kind) {
    mp_parse_tree_t tree = __real_mp_parse(lexer, kind);
    visit(tree.root);
    return tree;
}
