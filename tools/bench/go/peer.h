/* The C++ side of the Go rows. It has one balanced tree, with leaves numbered from zero. */
#ifndef NODEREF_BENCH_GO_PEER_H
#define NODEREF_BENCH_GO_PEER_H

#include "noderef/c_api.h"

NR_BEGIN_C

/* Registers bench.Int and bench.Add. */
void peer_register(void);

void peer_build(int64_t leaves);
void peer_free(void);
uint64_t peer_hash(void);

/* Counts the nodes. */
int64_t peer_walk(void);

NR_END_C

#endif
