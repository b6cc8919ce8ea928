#pragma once

// What the library asks of the compiler.

#if defined(__GNUC__)
/// Loops over a register tile must be unrolled for the tile to stay in registers at -O2.
#define ACCRETE_UNROLL _Pragma("GCC unroll 16")
#define ACCRETE_INLINE __attribute__((always_inline)) inline
#define ACCRETE_FLATTEN __attribute__((flatten))
/// For a kernel that needs all the registers, and would lose some to its caller's loops.
#define ACCRETE_OUTLINE __attribute__((noinline))
#else
#define ACCRETE_UNROLL
#define ACCRETE_INLINE EIGEN_STRONG_INLINE
#define ACCRETE_FLATTEN
#define ACCRETE_OUTLINE
#endif
