// Gives each class that annotates names a tuple of them, `_annotated`, for `dataclasses` and
// `typing.NamedTuple`. MicroPython's compiler drops annotations, so this is added to what it reads.
#include "py/cstack.h"
#include "py/runtime.h"

#include "vm_tree.h"

mp_parse_tree_t __real_mp_parse(struct _mp_lexer_t *lexer, mp_parse_input_kind_t kind);

#define CLASS_BODY 2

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
    qstr file = lexer->source_name; // The parser frees the lexer.
    mp_parse_tree_t tree = __real_mp_parse(lexer, kind);
    visit(tree.root);
    tree.root = vm_unpack_displays(tree.root, file);
    return tree;
}
