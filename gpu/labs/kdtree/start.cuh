// Hands the lab's inputs to the variant's `build`.
inline void start(Run& run) {
  Rules rules{run.setting("dimensions"),
              run.setting("leaf"),
              run.chose("axis", "widest")};
  run.with_input<Point<2>, Point<3>>(
      "points", [&](auto points) {
        build(run, points, rules, run.setting("depth"));
      });
}
