// Hands the lab's inputs to the variant's `compact`.
inline void start(Run& run) {
  Keep keep{Keep::nonzero, run.number("threshold")};
  if (run.chose("keep", "even")) keep.rule = Keep::even;
  if (run.chose("keep", "above"))
    keep.rule = Keep::above;
  run.with_input<int, float, unsigned>(
      "input", [&](auto input) {
        // A typed 0.1 must equal the f32 nearest to it.
        if constexpr (std::is_same_v<decltype(input),
                                     Buffer<float>>)
          keep.threshold = float(keep.threshold);
        compact(run, input, keep);
      });
}
