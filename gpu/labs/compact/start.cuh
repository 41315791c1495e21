// Hands the lab's inputs to the variant's `compact`.
inline void start(Run& run) {
  Keep keep{Keep::nonzero, run.number("threshold"),
            (unsigned char)run.text("delimiter")[0]};
  if (run.chose("keep", "even")) keep.rule = Keep::even;
  if (run.chose("keep", "above"))
    keep.rule = Keep::above;
  if (run.chose("keep", "after"))
    keep.rule = Keep::after;
  // A typed 0.1 must equal the f32 nearest to it.
  if (run.input<float>("input").id() >= 0)
    keep.threshold = float(keep.threshold);
  run.with_input<int, float, unsigned, unsigned char>(
      "input",
      [&](auto input) { compact(run, input, keep); });
}
