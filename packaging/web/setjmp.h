/* Debian's wasi-libc has no setjmp. LLVM lowers these two to exceptions and to the functions in shim.c. */
#pragma once

typedef struct {
  void *invocation;
  unsigned label;
  struct {
    void *place;
    int value;
  } thrown;
} jmp_buf[1];

int setjmp(jmp_buf place) __attribute__((returns_twice));
void longjmp(jmp_buf place, int value) __attribute__((noreturn));
#define _setjmp setjmp
#define _longjmp longjmp
