// Walking a tree from Go costs several cgo calls and an allocation for each
// node, which is more than the parse. So one call parses, walks and frees.
#include "flatten.h"

#include <stdlib.h>

// The part of tree-sitter's api.h that is used here. cgo cannot include a
// header of another module, whose objects are linked all the same.
TSParser *ts_parser_new(void);
void ts_parser_delete(TSParser *);
bool ts_parser_set_language(TSParser *, const TSLanguage *);
void ts_parser_set_timeout_micros(TSParser *, uint64_t);
TSTree *ts_parser_parse_string(TSParser *, const TSTree *, const char *, uint32_t);
void ts_tree_delete(TSTree *);
TSNode ts_tree_root_node(const TSTree *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_child_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_missing(TSNode);
bool ts_node_is_extra(TSNode);
bool ts_node_is_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

static uint32_t walk(TSTreeCursor *cursor, FlatNode *nodes, uint32_t capacity, uint32_t max_depth) {
  uint32_t count = 0, depth = 0;
  int32_t parent = -1;
  while (count < capacity) {
    TSNode node = ts_tree_cursor_current_node(cursor);
    if (depth == 0 || !ts_node_is_extra(node) || ts_node_is_error(node)) {
      bool cut = depth == max_depth && ts_node_child_count(node) > 0;
      nodes[count++] = (FlatNode){
          .start = ts_node_start_byte(node),
          .end = ts_node_end_byte(node),
          .parent = parent,
          .symbol = ts_node_symbol(node),
          .field = ts_tree_cursor_current_field_id(cursor),
          .named = ts_node_is_named(node),
          .missing = ts_node_is_missing(node),
          .cut = cut,
      };
      if (!cut && ts_tree_cursor_goto_first_child(cursor)) {
        parent = count - 1;
        depth++;
        continue;
      }
    }
    while (!ts_tree_cursor_goto_next_sibling(cursor)) {
      if (depth == 0 || !ts_tree_cursor_goto_parent(cursor)) return count;
      parent = nodes[parent].parent;
      depth--;
    }
  }
  return count;
}

FlatNode *flatten(const TSLanguage *language, const char *text, uint32_t length,
                  uint64_t micros, uint32_t max_depth, uint32_t *count) {
  // A parser that once timed out returns wrong trees, so none is reused.
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_timeout_micros(parser, micros);
  TSTree *tree = ts_parser_parse_string(parser, NULL, length ? text : "", length);
  ts_parser_delete(parser);
  if (!tree) return NULL;

  TSNode root = ts_tree_root_node(tree);
  uint32_t capacity = ts_node_descendant_count(root);
  FlatNode *nodes = malloc(capacity * sizeof(FlatNode));
  if (nodes) {
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    *count = walk(&cursor, nodes, capacity, max_depth);
    ts_tree_cursor_delete(&cursor);
  }
  ts_tree_delete(tree);
  return nodes;
}
