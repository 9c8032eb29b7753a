#include <stdbool.h>
#include <stdint.h>

// These copy tree-sitter's api.h. parse.go holds the sizes to those of the Go module.
typedef struct TSLanguage TSLanguage;
typedef struct TSParser TSParser;
typedef struct TSTree TSTree;
typedef struct {
  uint32_t context[4];
  const void *id;
  const TSTree *tree;
} TSNode;
typedef struct {
  const void *tree;
  const void *id;
  uint32_t context[3];
} TSTreeCursor;

// One node of a tree, in preorder.
typedef struct {
  uint32_t start, end;
  int32_t parent;
  uint16_t symbol, field;
  bool named, missing, cut;
} FlatNode;

// flatten parses text and returns its nodes, which the caller frees. It returns
// NULL if the time or the memory runs out.
FlatNode *flatten(const TSLanguage *language, const char *text, uint32_t length,
                  uint64_t micros, uint32_t max_depth, uint32_t *count);

const TSLanguage *tree_sitter_java(void);
const TSLanguage *tree_sitter_python(void);
const TSLanguage *tree_sitter_scala(void);
uint32_t ts_language_symbol_count(const TSLanguage *);
const char *ts_language_symbol_name(const TSLanguage *, uint16_t);
uint32_t ts_language_field_count(const TSLanguage *);
const char *ts_language_field_name_for_id(const TSLanguage *, uint16_t);
