// Usage: NAME_fuzzer TARGET [libFuzzer's options, or saved inputs to replay]
//
// The target's seeds and dictionary are written to a new folder corpus/TARGET for libFuzzer.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "absl/strings/str_format.h"
#include "tests/fuzz/target.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

void (*run_target)(std::string_view) = nullptr;

std::vector<std::string> Prepare(const FuzzTarget& target, std::vector<std::string> arguments) {
  run_target = target.run;
  const std::string corpus = "corpus/" + target.name;
  fs::remove_all(corpus);
  fs::create_directories(corpus);
  for (size_t i = 0; i < target.seeds.size(); ++i) {
    std::ofstream(fs::path(corpus) / std::to_string(i)) << target.seeds[i];
  }
  std::string dictionary;
  for (const std::string& word : target.words) {
    dictionary += '"';
    for (const unsigned char byte : word) absl::StrAppendFormat(&dictionary, "\\x%02x", byte);
    dictionary += "\"\n";
  }
  std::ofstream(corpus + ".dict") << dictionary;

  const auto is_option = [](const std::string& argument) { return argument.starts_with('-'); };
  if (std::all_of(arguments.begin() + 1, arguments.end(), is_option)) arguments.push_back(corpus);
  arguments.insert(arguments.begin() + 1,
                   {"-max_len=4096", "-timeout=60", "-dict=" + corpus + ".dict"});
  return arguments;
}

}  // namespace

void Require(bool holds, std::string_view promise) {
  if (holds) return;
  std::cerr << "Broken promise: " << promise << '\n';
  std::abort();
}

}  // namespace apex

// libFuzzer and the sanitizers fix these names.
// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage)
extern "C" {

// Takes the target's name off the command line. Without a name, it lists the targets.
int LLVMFuzzerInitialize(int* argc, char*** argv) {
  static std::vector<std::string> arguments(*argv + 1, *argv + *argc);
  static std::vector<char*> pointers;
  const std::vector<apex::FuzzTarget> targets = apex::FuzzTargets();
  const auto target =
      std::ranges::find(targets, arguments.empty() ? "" : arguments[0], &apex::FuzzTarget::name);
  if (target == targets.end()) {
    for (const apex::FuzzTarget& each : targets) std::cout << each.name << '\n';
    std::exit(arguments.empty() ? 0 : 2);
  }
  arguments[0] = (*argv)[0];
  arguments = apex::Prepare(*target, arguments);
  pointers.reserve(arguments.size());
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  *argc = static_cast<int>(pointers.size());
  *argv = pointers.data();
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  apex::run_target({reinterpret_cast<const char*>(data), size});
  return 0;
}

// The leak check needs ptrace, which containers often forbid.
const char* __asan_default_options() { return "detect_leaks=0"; }
}
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)
