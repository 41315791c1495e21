// What decides whether a node is split, and how.
struct Rules {
  int dimensions;
  int leaf;
  bool widest;
};
