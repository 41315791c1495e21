// Hands the lab's input to the variant's `reduce`.
inline Buffer<int> difference_of(
    Run& run, Buffer<uchar4> pixels) {
  auto difference =
      run.allocate<int>("difference", pixels.size());
  run.set_width(difference, pixels.width());
  auto channel = [&](int at) {
    const char* names = "rgba";
    return int(
        std::strchr(names, run.text("channels")[at]) -
        names);
  };
  Cover at = cover(run, pixels);
  run.launch<subtract>(at.grid, at.block, pixels,
                       difference, at.width, channel(0),
                       channel(2));
  return difference;
}

inline void start(Run& run) {
  auto floats = run.input<float>("input");
  if (floats.id() >= 0)
    return reduce(
        run, floats,
        chosen_op<float>(run, -INFINITY, INFINITY));
  auto pixels = run.input<uchar4>("input");
  auto terms = pixels.id() >= 0
                   ? difference_of(run, pixels)
                   : run.input<int>("input");
  // Whole numbers are summed in 64 bits.
  reduce(
      run, terms,
      chosen_op<long long>(run, LLONG_MIN, LLONG_MAX));
}
