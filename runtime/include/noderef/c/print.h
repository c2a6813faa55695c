/* The printer, and print forms: how a type asks to be printed. */
#ifndef NODEREF_C_PRINT_H
#define NODEREF_C_PRINT_H

#include "noderef/c/any.h"

NR_BEGIN_C

enum nr_print_flags {
  NR_PRINT_PLAIN = 1,   /* Ignore print forms, and show every field that is not at its default. */
  NR_PRINT_ONE_LINE = 2 /* Name nothing and break no lines. The limit defaults to 200. */
};

/* Shared and deeply nested nodes get lines of their own, as "%0 = ...", and the root comes last.
 * Text past `limit` bytes (0: no limit) is cut, and ends in "...". The caller owns `out`. */
NR_API nr_error* nr_print(nr_any value, uint32_t flags, size_t limit, nr_string* out);

/* A type's NR_HOOK_PRINT lists the parts of a node in a form, which is valid during that call.
 * The printer walks the children, so a hook never recurses. It must list the same parts each
 * time; if it lists none, the node prints field by field. The functions below cannot fail: the
 * printer reports their errors. */
typedef struct nr_form nr_form;

enum nr_form_style {
  NR_FORM_STATEMENT = 1, /* Gets a named line even when not shared. Forms with breaks should. */
  NR_FORM_REPEATABLE = 2 /* If short, is written out at each use and not named. */
};

/* A child is put in parentheses if its precedence is below what its parent asks for. A form that
 * does not call this never is. */
NR_API void nr_form_set_style(nr_form* form, uint32_t style, int32_t precedence);

/* Control characters are escaped. */
NR_API void nr_form_text(nr_form* form, const char* text, size_t size);

NR_API void nr_form_value(nr_form* form, nr_any value, int32_t least_precedence);

/* A child that stays here even if it is a statement, unless it is shared. */
NR_API void nr_form_value_in_place(nr_form* form, nr_any value);

/* "name=value" for each field of `node` that is neither ignored nor at its default, with
 * `lead` before the first and ", " before the others. */
NR_API void nr_form_fields(nr_form* form, const nr_object* node, const char* lead);

/* A name for `owner` that no other node has in this text: `sigil` and `hint`, with a suffix if
 * that is taken. An empty hint gives "%" and a number. */
NR_API void nr_form_name(nr_form* form, const nr_object* owner, const char* sigil, const char* hint,
                         size_t hint_size);

/* Starts a new line, after changing the indentation by `levels`. */
NR_API void nr_form_break(nr_form* form, int32_t levels);

NR_END_C

#endif
