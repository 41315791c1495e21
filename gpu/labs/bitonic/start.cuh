// Hands the lab's inputs to the variant's `sort`.
inline void start(Run& run) {
  run.with_input<float, int, unsigned>(
      "keys", [&](auto keys) {
        sort(run, keys, run.input<int>("index"),
             run.chose("order", "descending"));
      });
}
