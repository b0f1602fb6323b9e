/* A hint that memory will be needed soon. Large graphs are bound by cache misses. */
#ifndef GAMECORE_GRAPH_PREFETCH_H
#define GAMECORE_GRAPH_PREFETCH_H

#if defined(__GNUC__) || defined(__clang__)
#define prefetch(address) __builtin_prefetch(address)
#elif defined(_M_X64)
#include <xmmintrin.h>
#define prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define prefetch(address) ((void)(address))
#endif

#endif
