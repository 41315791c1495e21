// Searches the source for unsupported CUDA constructs, and the compiler's output for errors.
#include "app/sources/own/porting.hpp"

#include <fmt/core.h>

#include "app/io/readers.hpp"
#include "app/sources/code/bare_code.hpp"
#include "app/sources/code/diagnostics.hpp"
#include "gpu/base/text.hpp"

namespace warpwalk {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// A declaration such as "const float* __restrict__ in" or "float tile[32][33]", in its parts.
struct Declarator {
  explicit Declarator(std::string_view text) {
    const std::size_t bracket = std::min(text.find('['), text.size());
    for (std::string_view rest = text.substr(bracket);
         rest.starts_with('[') && rest.find(']') != npos;) {
      extents.emplace_back(trim(rest.substr(1, rest.find(']') - 1)));
      rest = trim(rest.substr(rest.find(']') + 1));
    }
    text = trim(text.substr(0, bracket));
    const auto start = std::find_if_not(text.rbegin(), text.rend(), is_name_letter).base();
    name = {start, text.end()};
    std::string_view words =
        text.substr(0, std::min<std::size_t>(text.find('*'), start - text.begin()));
    for (std::string_view word; !(word = next_word(words)).empty();) {
      if (word != "volatile" && word != "extern" && word != "static")
        type += fmt::format("{}{}", type.empty() ? "" : " ", word);
    }
  }

  std::string type;
  std::string name;
  std::vector<std::string> extents;
};

class PortingCheck {
 public:
  PortingCheck(const SourceFile& file, std::vector<Diagnostic>& found)
      : file_(file), code_(bare_code(file)), found_(found) {}

  void run() {
    for (std::size_t at = 0; (at = code_.find("__global__", at)) != npos; ++at) kernel(at);
    for (std::size_t at = 0; (at = code_.find("__shared__", at)) != npos; ++at) shared(at);
    for (std::size_t at = 0; (at = code_.find("<<<", at)) != npos; at += 3)
      report_error(at,
                   "Launch it with run.launch<KERNEL>(blocks, threads, arguments...) instead of "
                   "<<< and >>>.");
  }

 private:
  void report_error(std::size_t at, const std::string& message) {
    const auto above = std::ranges::count(std::string_view(code_).substr(0, at), '\n');
    found_.push_back({&file_, static_cast<int>(above) + 1, message});
  }

  void kernel(std::size_t at) {
    const std::size_t close = code_.rfind(')', code_.find_first_of("{;", at));
    if (close == npos || close < at) return;
    const std::size_t open = code_.rfind('(', close);
    if (open == npos || open < at) return;
    for (const std::string_view parameter :
         split(std::string_view(code_).substr(open + 1, close - open - 1), ',')) {
      if (parameter.find_first_of("*[") == npos || parameter.find('<') != npos) continue;
      const Declarator input(parameter);
      report_error(parameter.data() - code_.data(),
                   fmt::format("The parameter {} is a pointer. Make it: Span<{}> {}", input.name,
                               input.type, input.name));
    }
  }

  void shared(std::size_t at) {
    const std::size_t start = at + std::string_view("__shared__").size();
    const Declarator input(
        std::string_view(code_).substr(start, code_.find_first_of(";,", start) - start));
    std::string length = input.extents.empty()      ? "1"
                         : input.extents[0].empty() ? "LENGTH"
                                                    : input.extents[0];
    const bool has_rows = input.extents.size() > 1;
    if (has_rows) length = fmt::format("({}) * ({})", length, input.extents[1]);
    report_error(
        at,
        fmt::format(
            "Take this out, and give the kernel a parameter Shared<{0}{1}> {2}. Launch it "
            "with run.shared<{0}>(\"{2}\", {3}) there.{4}",
            input.type, has_rows ? "[" + input.extents[1] + "]" : "", input.name, length,
            input.extents.empty() ? fmt::format(" It is then used as {}[0].", input.name) : ""));
  }

  const SourceFile& file_;
  std::string code_;
  std::vector<Diagnostic>& found_;
};

/// Advice for an error that is caused by a difference between a span and a pointer.
std::string_view advice_for(std::string_view error, std::string_view line) {
  const auto says = [&](std::string_view part) { return error.find(part) != npos; };
  if (line.find("__ldg(&") != npos) return "Write values[i] instead of __ldg(&values[i]).";
  if (says("Cell<") && says("no member"))
    return "A struct is read and written whole: copy the cell to a variable, change that, and "
           "store it.";
  if ((says("Span<") || says("Shared<") || says("Address<")) && says("*"))
    return "Use Span<T> instead of T* here too.";
  if (says("Cell<") || says("Operators<"))
    return "values[i] is read where it is used: keep it in a variable of a named type, not auto, "
           "and pass that.";
  if (says("__syncthreads_") || says("__activemask") || says("cooperative_groups"))
    return "Warpwalk has no such operation.";
  if (says("'cuda"))
    return "Warpwalk owns the memory: use run.allocate and run.read instead of CUDA’s calls.";
  return "";
}

std::string without_namespaces(std::string_view input) {
  std::string text(input);
  for (const std::string_view space :
       {"warpwalk::", "on_cpu::", "on_cuda::", "own::", "machine::"}) {
    for (std::size_t at = 0; (at = text.find(space, at)) != npos;) text.erase(at, space.size());
  }
  return text;
}

}  // namespace

std::vector<Diagnostic> unported_parts(const std::vector<const SourceFile*>& files) {
  std::vector<Diagnostic> found;
  for (const SourceFile* file : files) PortingCheck(*file, found).run();
  std::ranges::stable_sort(found, {}, &Diagnostic::line);
  return found;
}

std::string with_porting_advice(std::string_view message, std::string_view line) {
  const std::string error = without_namespaces(message);
  if (error.find("'start'") != npos && error.find("not declared") != npos)
    return "The file needs a function void start(Run& run), which launches its kernels";
  const std::string_view advice = advice_for(error, line);
  return advice.empty() ? shortened(error) : fmt::format("{}. {}", shortened(error), advice);
}

}  // namespace warpwalk
