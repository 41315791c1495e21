// How many bytes of shared memory a block may ask
// for: 64 KiB on Turing, 99 on later RTX cards, 163
// on an A100 and 227 on an H100. The setting
// `shared-kib` can lower that, but not raise it.
inline int shared_limit(const Run& run) {
  int bytes = 48 << 10;
  cudaDeviceGetAttribute(
      &bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin,
      0);
  if (run.chose("shared-kib", "auto")) return bytes;
  return min(bytes, atoi(run.text("shared-kib")) << 10);
}
