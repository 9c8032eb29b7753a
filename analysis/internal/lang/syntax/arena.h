#include <stdbool.h>
#include <stddef.h>

// arena_install has tree-sitter allocate from the calling thread's arena, and
// from the heap once that is full. It is called once.
void arena_install(void);

// arena_open gives the thread an empty arena, which may have no memory.
void arena_open(char *memory, size_t size);

// arena_overflowed says that some blocks came from the heap, and must be freed.
bool arena_overflowed(void);
