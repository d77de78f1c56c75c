#include "tests/support/test.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <fstream>
#include <set>

#include "host/io/bytes.hpp"
#include "host/run/record.hpp"

namespace evopulse::test {

void skip(std::string_view reason) {
  static std::set<std::string, std::less<>> said;
  if (said.emplace(reason).second) fmt::print("SKIPPED: {}\n", reason);
}

std::optional<BackendOptions> gpu() {
  const Devices found = devices();
  if (!found.gpus.empty()) return BackendOptions{.kind = BackendKind::cuda};
  if (EVOPULSE_REQUIRE_GPU) FAIL("the cuda preset needs a GPU: " << found.why_no_gpu);
  skip("the checks that need a GPU: " + found.why_no_gpu);
  return std::nullopt;
}

std::vector<BackendOptions> all_backends() {
  std::vector<BackendOptions> backends{{.kind = BackendKind::reference},
                                       {.kind = BackendKind::cpu, .threads = 1},
                                       {.kind = BackendKind::cpu, .threads = 3}};
  if (const auto cuda = gpu()) backends.push_back(*cuda);
  return backends;
}

void for_each_simd_target(const std::function<void(const std::string& name)>& body) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } const restore;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    INFO("SIMD target " << hwy::TargetName(target));
    body(hwy::TargetName(target));
  }
}

std::filesystem::path source_path(std::string_view relative) {
  const char* moved = std::getenv("EVOPULSE_SOURCE_DIR");  // for tests that were built on another machine
  return std::filesystem::path(moved != nullptr ? moved : EVOPULSE_SOURCE_DIR) / relative;
}

std::optional<std::filesystem::path> shared_data(std::string_view relative) {
  std::filesystem::path path = source_path("../shared/data") / relative;
  if (std::filesystem::exists(path)) return path;
  skip(fmt::format("the checks that need ../shared/data/{}", relative));
  return std::nullopt;
}

std::string run_digest(const Run& run) { return hexadecimal(digest(run.best, history_digest(run.history))); }

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "evopulse-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw Error("cannot make a scratch folder");
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(std::string_view name, std::string_view text) const {
  std::ofstream(path_ / name, std::ios::binary) << text;
  return path_ / name;
}

}  // namespace evopulse::test
