// Hands the lab's input to the variant's `build`.
inline void start(Run& run) {
  Prices prices{float(run.number("traversal-cost")),
                float(run.number("empty-bonus"))};
  build(run, run.input<Triangle>("triangles"), prices,
        run.setting("leaf"), run.setting("depth"));
}
