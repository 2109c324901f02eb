/* What Lua and libc need that a web page does not have. */
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>

void __wasm_setjmp(jmp_buf place, unsigned label, void *invocation) {
  place->invocation = invocation;
  place->label = label;
}

unsigned __wasm_setjmp_test(jmp_buf place, void *invocation) {
  return place->invocation == invocation ? place->label : 0;
}

void __wasm_longjmp(jmp_buf place, int value) {
  place->thrown.place = place;
  place->thrown.value = value ? value : 1;
  __builtin_wasm_throw(1, &place->thrown);
}

/* The page calls this first. Without it the linker would run the constructors before every exported call. */
void __wasm_call_ctors(void);
__attribute__((export_name("start_libc"))) void start_libc(void) { __wasm_call_ctors(); }

/* Rust's allocator calls it. */
void *memalign(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }

/* There are no files, clock or environment, and the sandbox lets no script ask for them. */
enum { BAD_DESCRIPTOR = 8, NOT_SUPPORTED = 52 };
typedef int32_t i32;
typedef int64_t i64;
#define WASI(name, ...) i32 __imported_wasi_snapshot_preview1_##name(__VA_ARGS__)

WASI(environ_sizes_get, i32 *count, i32 *bytes) { return *count = *bytes = 0; }
WASI(environ_get, i32, i32) { return 0; }
WASI(clock_time_get, i32, i64, i64 *time) { return *time = 0; }
WASI(fd_close, i32) { return BAD_DESCRIPTOR; }
WASI(fd_fdstat_get, i32, i32) { return BAD_DESCRIPTOR; }
WASI(fd_fdstat_set_flags, i32, i32) { return BAD_DESCRIPTOR; }
WASI(fd_prestat_get, i32, i32) { return BAD_DESCRIPTOR; }
WASI(fd_prestat_dir_name, i32, i32, i32) { return BAD_DESCRIPTOR; }
WASI(fd_read, i32, i32, i32, i32) { return BAD_DESCRIPTOR; }
WASI(fd_renumber, i32, i32) { return BAD_DESCRIPTOR; }
WASI(fd_seek, i32, i64, i32, i32) { return BAD_DESCRIPTOR; }
WASI(fd_write, i32, i32, i32, i32) { return BAD_DESCRIPTOR; }
WASI(path_open, i32, i32, i32, i32, i32, i64, i64, i32, i32) { return NOT_SUPPORTED; }
WASI(path_remove_directory, i32, i32, i32) { return NOT_SUPPORTED; }
WASI(path_rename, i32, i32, i32, i32, i32, i32) { return NOT_SUPPORTED; }
WASI(path_unlink_file, i32, i32, i32) { return NOT_SUPPORTED; }
WASI(random_get, i32, i32) { return NOT_SUPPORTED; }
void __imported_wasi_snapshot_preview1_proc_exit(i32) { __builtin_trap(); }
