// Hands the lab's inputs to the variant's `product`.
inline void start(Run& run) {
  int n = run.setting("size");
  auto c = run.allocate<float>("c", n * n);
  run.set_width(c, n);
  // The largest square block that the setting allows.
  int side = 1;
  while (4 * side * side <= run.setting("block"))
    side *= 2;
  int blocks = blocks_for(n, side);
  auto a = run.input<float>("a");
  auto b = run.input<float>("b");
  product(run, {a, b, c, n, Extent(blocks, blocks),
                Extent(side, side)});
}
