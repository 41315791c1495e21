// A user's program, which captures a sort.
#include <warpwalk/capture.hpp>

int main() {
  std::vector<int> keys = {3, 1, 2};
  warpwalk::Capture capture("keys.wwk");
  capture.watch("keys", keys);
  capture.step("input");
  std::sort(keys.begin(), keys.end());
  capture.step("sorted");
}
