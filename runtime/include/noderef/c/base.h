/* Versions, linkage and the names of the ABI's structs. */
#ifndef NODEREF_C_BASE_H
#define NODEREF_C_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if UINTPTR_MAX != UINT64_MAX || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "noderef needs a 64-bit little-endian target"
#endif

/* A client works with a library of its own major version and the same or a later minor one. */
#define NR_ABI_MAJOR 1U
#define NR_ABI_MINOR 0U
#define NR_ABI_VERSION (NR_ABI_MAJOR << 16U | NR_ABI_MINOR)

#define NR_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define NR_BEGIN_C extern "C" {
#define NR_END_C }
#else
#define NR_BEGIN_C
#define NR_END_C
#endif

NR_BEGIN_C

typedef struct nr_array nr_array;
typedef struct nr_error nr_error;
typedef struct nr_field nr_field;
typedef struct nr_function nr_function;
typedef struct nr_map nr_map;
typedef struct nr_object nr_object;
typedef struct nr_spec nr_spec;
typedef struct nr_type nr_type;

/* Frees something that a client handed to the runtime. It may run on any thread. */
typedef void (*nr_release_fn)(void* context);

/* NR_MOVE hands the caller's references to the callee, even when the call fails. */
typedef enum nr_ownership { NR_BORROW = 0, NR_MOVE = 1 } nr_ownership;

/* The library's release, such as "0.1.0". The text is static. */
NR_API const char* nr_version(void);

/* The NR_ABI_VERSION that the library was built with. */
NR_API uint32_t nr_abi_version(void);

/* Fails if a client built with that NR_ABI_VERSION cannot use this library. */
NR_API nr_error* nr_abi_check(uint32_t client_version);

NR_END_C

#endif
