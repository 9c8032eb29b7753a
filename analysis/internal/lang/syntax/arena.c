// Tree-sitter makes and frees a block for nearly every token. During a parse they
// come from one piece of memory, which is given up as a whole.
#include "arena.h"

#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

// Each block follows its size, and keeps the alignment that malloc gives.
enum { HEADER = 16 };

static __thread struct {
  char *start, *next, *end;
  bool overflowed;
} arena;

static bool within(const char *block) { return block >= arena.start && block < arena.end; }

static void *checked(void *block, size_t size) {
  if (size > 0 && !block) abort();  // Tree-sitter does the same.
  return block;
}

static void *take(size_t size) {
  size_t room = HEADER + (size + HEADER - 1) / HEADER * HEADER;
  if (room >= (size_t)(arena.end - arena.next)) {
    arena.overflowed = true;
    return checked(malloc(size), size);
  }
  char *block = arena.next + HEADER;
  *(size_t *)arena.next = size;
  arena.next += room;
  return block;
}

static void *take_zeroed(size_t count, size_t size) { return memset(take(count * size), 0, count * size); }

static void *resize(void *block, size_t size) {
  if (!block) return take(size);
  if (!within(block)) return checked(realloc(block, size), size);
  size_t had = *(size_t *)((char *)block - HEADER);
  return size <= had ? block : memcpy(take(size), block, had);
}

static void give(void *block) {
  if (!within(block)) free(block);
}

void arena_install(void) { ts_set_allocator(take, take_zeroed, resize, give); }

void arena_open(char *memory, size_t size) {
  arena.start = arena.next = memory;
  arena.end = memory + size;
  arena.overflowed = false;
}

bool arena_overflowed(void) { return arena.overflowed; }
