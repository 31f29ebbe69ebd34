// Python's [*a, 1], (*a, 1) and {**d, "k": 1}, which MicroPython lacks. Each becomes a call of a
// function in modules/_start.py on a list of its parts, as in _joined([_joined([a]), [1]]).
#include "py/cstack.h"
#include "py/lexer.h"
#include "py/runtime.h"

#include "vm_tree.h"

// The grammar has no place for a dict's **, so it is read as this key, which no source can spell.
#define STARS MP_QSTR_2stars
#define IS(node, kind) MP_PARSE_NODE_IS_STRUCT_KIND(node, PN_##kind)

void __real_mp_lexer_to_next(mp_lexer_t *lexer);

void vm_next_token(mp_lexer_t *lexer) {
    mp_token_kind_t last = lexer->tok_kind;
    uint32_t level = 1u << (lexer->nested_bracket_level & 31);
    if (last == MP_TOKEN_NAME && unichar_isdigit(lexer->vstr.buf[0])) {
        lexer->tok_kind = MP_TOKEN_DEL_COLON;
        return;
    } else if (last == MP_TOKEN_DEL_BRACE_OPEN) {
        vm->brace_levels |= level;
        vm->lambda_levels &= ~level;
    } else if (last == MP_TOKEN_DEL_PAREN_OPEN || last == MP_TOKEN_DEL_BRACKET_OPEN) {
        vm->brace_levels &= ~level;
    } else if (last == MP_TOKEN_KW_LAMBDA) {
        vm->lambda_levels |= level;
    } else if (last == MP_TOKEN_DEL_COLON) {
        vm->lambda_levels &= ~level;
    }
    __real_mp_lexer_to_next(lexer);
    if (lexer->tok_kind == MP_TOKEN_OP_DBL_STAR && (vm->brace_levels & ~vm->lambda_levels & level)
        && (last == MP_TOKEN_DEL_BRACE_OPEN || last == MP_TOKEN_DEL_COMMA)) {
        lexer->tok_kind = MP_TOKEN_NAME;
        vstr_add_str(&lexer->vstr, qstr_str(STARS));
    }
}

static mp_parse_node_t around(int kind, uint32_t line, mp_parse_node_t inner) {
    return new_node(kind, line, inner, MP_PARSE_NODE_NULL);
}

static mp_parse_node_t call(qstr name, uint32_t line, mp_parse_node_t argument) {
    return new_node(PN_atom_expr_normal, line, name_node(name), around(PN_trailer_paren, line, argument));
}

// The operand of an item that has * or **.
static mp_parse_node_t operand(mp_parse_node_t item) {
    bool has_two = IS(item, dictorsetmaker_item) && children(item)[0] == name_node(STARS);
    return has_two || IS(item, star_expr) ? children(item)[has_two] : MP_PARSE_NODE_NULL;
}

// Puts the display's items in `found`, unless that is null. Counts them, and those with stars.
static size_t list_items(mp_parse_node_t node, mp_parse_node_t *found, size_t *starred) {
    if (!(IS(node, testlist_comp) || IS(node, testlist_star_expr) || IS(node, dictorsetmaker)
          || IS(node, dictorsetmaker_list) || IS(node, dictorsetmaker_list2))) {
        if (found && node) {
            *found = node;
        }
        *starred += operand(node) != MP_PARSE_NODE_NULL;
        return node != MP_PARSE_NODE_NULL;
    }
    size_t count = 0;
    for (size_t i = 0; i < count_of(node); i++) {
        count += list_items(children(node)[i], found ? found + count : NULL, starred);
    }
    return count;
}

static mp_parse_node_t rewritten(mp_parse_node_t display, mp_parse_node_t items, qstr file) {
    size_t starred = 0, count = list_items(items, NULL, &starred);
    if (!starred) {
        return display;
    }
    uint32_t line = ((mp_parse_node_struct_t *)display)->source_line;
    mp_parse_node_struct_t *parts = m_malloc(sizeof(*parts) + count * sizeof(mp_parse_node_t));
    parts->source_line = line;
    parts->kind_num_nodes = PN_testlist_comp | count << 8;
    list_items(items, parts->nodes, &starred);
    bool is_dict = IS(display, atom_brace);
    qstr join = is_dict ? MP_QSTR__merged : MP_QSTR__joined;
    for (mp_parse_node_t *part = parts->nodes; part < parts->nodes + count; part++) {
        if (IS(*part, comp_for) || is_dict != IS(*part, dictorsetmaker_item)) {
            mp_obj_t error = mp_obj_new_exception_msg(&mp_type_SyntaxError, MP_ERROR_TEXT("can't unpack here"));
            mp_obj_exception_add_traceback(error, file, line, MP_QSTRnull);
            nlr_raise(error);
        }
        // An operand is copied at once, as a later item may change it.
        *part = operand(*part) ? call(join, line, around(PN_atom_bracket, line, operand(*part)))
                               : around(is_dict ? PN_atom_brace : PN_atom_bracket, line, *part);
    }
    mp_parse_node_t whole = call(join, line, around(PN_atom_bracket, line, (mp_parse_node_t)parts));
    return is_dict || IS(display, atom_bracket) ? whole : call(MP_QSTR__tupled, line, whole);
}

// Whether that child is assigned to, where a star has another meaning.
static bool is_target(mp_parse_node_t node, size_t i) {
    return (i == 0 && (IS(node, for_stmt) || IS(node, comp_for) || (IS(node, expr_stmt) && children(node)[1])))
           || (i == 1 && IS(node, with_item)) || (i + 1 < count_of(node) && IS(node, expr_stmt_assign_list));
}

mp_parse_node_t vm_unpack_displays(mp_parse_node_t node, qstr file) {
    mp_cstack_check();
    for (size_t i = 0; i < count_of(node); i++) {
        if (!is_target(node, i)) {
            children(node)[i] = vm_unpack_displays(children(node)[i], file);
        }
    }
    if (IS(node, atom_bracket) || IS(node, atom_paren) || IS(node, atom_brace)) {
        return rewritten(node, children(node)[0], file);
    }
    return IS(node, testlist_star_expr) ? rewritten(node, node, file) : node;
}
