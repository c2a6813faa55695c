/* Plain C both ways: C symbols as packed functions, and packed functions as C function pointers.
 *
 * A prototype is a C declaration, such as "double cos(double x)". Named parameters are keywords.
 *
 *   integers, bool, float, double   range-checked numbers
 *   const char*                     a string or bytes; as a result, a string (so is char*)
 *   const T*, const void*           bytes, a tensor of T, or (not for void) an array of T
 *   T*, void*                       a writable tensor view of T; char and void take any dtype
 *   any pointer                     also none, a pointer, or a handle; as a result, a pointer or
 * none demo.Point, const demo.Point*   a node, passed as the C struct of its fields int
 * (*compare)(void*, void*)    a callback's handle, or a function for the length of the call in int*
 * x                       a value, passed by address; a callback gets the value out int* x, inout
 * int* x        the value that C leaves there is a result out char text[64], out int v[n] so is a
 * buffer, sized by a number or by another parameter const char* format, ..., int    the variadic
 * arguments' types follow the dots
 *
 * An out parameter takes no argument. Several results come as an array, the returned value first.
 */
#ifndef NODEREF_C_NATIVE_H
#define NODEREF_C_NATIVE_H

#include "noderef/c/function.h"

NR_BEGIN_C

/* Binds the symbol that the prototype names. `library` is given to dlopen and stays loaded; null
 * or "" means the program and the libraries that it links. The function's `params` describe the
 * arguments, with "any" for pointers, and it is NR_FUNCTION_BLOCKING. The caller owns `out`. */
NR_API nr_error* nr_c_function(const char* library, const char* prototype, nr_function** out);

/* The same for an address. The prototype needs no name: "int(int, int)". */
NR_API nr_error* nr_c_function_at(const void* address, const char* prototype, nr_function** out);

#define NR_CALLBACK_KIND "noderef.Callback"

/* Makes a handle whose `pointer` is a C function of that prototype, valid while the handle lives.
 * It keeps `function` alive, and C may call it from any thread. The caller owns `out`.
 *
 * If `function` fails, C gets zero. The bound call that is running on that thread then fails with
 * the same error, and until it returns, callbacks give it zero without running. With no such call
 * the callback keeps its first error, for a bound call that has it as an argument or for
 * nr_c_callback_take_error. */
NR_API nr_error* nr_c_callback(const char* prototype, const nr_function* function, nr_handle** out);

/* Returns the error that the callback keeps, if any, and forgets it. */
NR_API nr_error* nr_c_callback_take_error(const nr_handle* callback);

NR_END_C

#endif
