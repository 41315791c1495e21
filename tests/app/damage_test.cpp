// Each reader takes its samples, and meets seeded damage to them with a message at worst.
#include <rapidcheck.h>

#include "tests/fuzz/readers.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

using Damage = testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(To, Damage, testing::ValuesIn(reader_names()),
                         [](const auto& test) { return test.param; });

TEST_P(Damage, EndsInAMessageAtWorst) {
  const Reader reader = reader_named(GetParam());
  for (const std::string& sample : reader.samples)
    EXPECT_EQ(error_of([&] { reader.feed(sample); }), "no complaint") << sample.substr(0, 200);

  const std::vector<std::string> splinters = {"",    "-",  "9",  "99999999999", "1e308",
                                              "nan", "\n", "\"", ",",           "\xFF"};
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = GetParam() == "views" ? 150 : 1000;
  const auto property = [&] {
    std::string bytes = reader.samples[*rc::gen::resize(
        100, rc::gen::inRange<std::size_t>(0, reader.samples.size()))];
    const std::size_t at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bytes.size()));
    const auto removed = *rc::gen::element<std::size_t>(0, 1, 1, 1, 4, std::string::npos);
    bytes.replace(at, removed,
                  *rc::gen::arbitrary<bool>() ? *rc::gen::elementOf(splinters)
                                              : std::string(1, *rc::gen::arbitrary<char>()));
    RC_ASSERT(error_of([&] { reader.feed(bytes); }).size() > 10U);
  };
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << result;
}

}  // namespace
}  // namespace warpwalk
