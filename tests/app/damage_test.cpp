// Each reader accepts its samples. After seeded damage, it accepts them or gives a usable message.
#include <rapidcheck.h>

#include "tests/fuzz/readers.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

/// What is wrong with the message of a refusal, or nothing.
std::string fault_in_message(const Reader& reader, std::string_view message) {
  if (!mentions(message, reader.named_in_errors)) return "It does not name the file.";
  if (!message.ends_with('.') && !message.ends_with('?')) return "It is not a sentence.";
  if (std::ranges::count(message, ' ') < 3) return "It is too short to name a cause.";
  for (const char* internal : {"std::", "basic_string", "vector::", "map::at", "bad_alloc"}) {
    if (mentions(message, internal)) return "It shows a C++ exception.";
  }
  return "";
}

using Damage = testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(To, Damage, testing::ValuesIn(reader_names()),
                         [](const auto& test) { return test.param; });

TEST_P(Damage, IsAcceptedOrRefusedWithACause) {
  const Reader reader = reader_named(GetParam());
  for (const std::string& sample : reader.samples)
    EXPECT_EQ(error_of([&] { reader.feed(sample); }), "no error") << sample.substr(0, 200);

  const std::vector<std::string> insertions = {"",    "-",  "9",  "99999999999", "1e308",
                                               "nan", "\n", "\"", ",",           "\xFF"};
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = GetParam() == "views" ? 150 : 1000;
  int refusals = 0;
  const auto property = [&] {
    std::string bytes = reader.samples[*rc::gen::resize(
        100, rc::gen::inRange<std::size_t>(0, reader.samples.size()))];
    const std::size_t at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bytes.size()));
    const auto removed = *rc::gen::element<std::size_t>(0, 1, 1, 1, 4, std::string::npos);
    bytes.replace(at, removed,
                  *rc::gen::arbitrary<bool>() ? *rc::gen::elementOf(insertions)
                                              : std::string(1, *rc::gen::arbitrary<char>()));
    // Any exception that is not an `Error` fails the property.
    try {
      reader.feed(bytes);
    } catch (const Error& error) {
      ++refusals;
      RC_LOG() << error.what();
      RC_ASSERT(fault_in_message(reader, error.what()) == std::string());
    }
  };
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << result;
  // Damaged preferences are replaced by the defaults. Every other reader must notice some damage.
  EXPECT_EQ(refusals == 0, GetParam() == "preferences");
}

}  // namespace
}  // namespace warpwalk
