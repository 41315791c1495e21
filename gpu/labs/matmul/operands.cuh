// Three n by n matrices, stored row by row, and the
// square blocks that cover c.
struct Operands {
  Buffer<float> a, b, c;
  int n;
  Extent grid;
  Extent block;
};
