// Hands the lab's inputs to the variant's `sort`.
inline void start(Run& run) {
  auto index = run.input<int>("index");
  run.with_input<float, int, unsigned>(
      "keys",
      [&](auto keys) { sort(run, keys, index); });
}
