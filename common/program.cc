#include "common/program.h"

#include <filesystem>
#include <iostream>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "common/identity.h"
#include "common/storage/files.h"
#include "common/text.h"

namespace apex {

int RunProgram(int argc, char** argv, const char* description,
               ProgramBody (*declare)(CLI::App&)) noexcept {
  absl::Status status;
  try {
    absl::InitializeLog();
    absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfo);
    CLI::App app(description, std::filesystem::path(argv[0]).filename());
    app.set_version_flag("--version",
                         absl::StrCat("Apex Trader ", kVersion, " (build ", kBuild, ")"));
    const ProgramBody body = declare(app);
    try {
      app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      if (argc == 1) std::cerr << app.help();
      return app.exit(error) == 0 ? 0 : kExitBadInput;
    }
    status = body();
  } catch (const std::exception& error) {  // LibTorch and the standard library throw.
    status = StatusOf(error);
  }
  if (status.ok() && !std::cout.flush()) {
    status = absl::InternalError("cannot write to standard output; is the disk full?");
  }
  if (status.ok()) return 0;
  // An error without a message is one that a child process has reported.
  if (!status.message().empty()) std::cerr << "error: " << Printable(status.message()) << '\n';
  return absl::IsInvalidArgument(status) ? kExitBadInput : 1;
}

void SettingsOptions::AddTo(CLI::App& command) {
  command.add_option("--config", config_, "Settings in TOML; see `apex settings`")
      ->type_name("FILE");
  command
      .add_option_function<std::string>(
          "--set", [this](const std::string& text) { assignments_.push_back(text); },
          "One setting; may be repeated")
      ->type_name("SECTION.KEY=VALUE")
      ->trigger_on_parse();
}

void SettingsOptions::AddFlag(CLI::App& command, const std::string& flag,
                              const std::string& setting, const std::string& type,
                              const std::string& help) {
  const auto record = [this, setting](const std::string& value) {
    flags_.push_back(setting + "=" + value);
  };
  command.add_option_function<std::string>(flag, record, help)->type_name(type);
}

void SettingsOptions::AddTrainingFlags(CLI::App& command) {
  AddFlag(command, "--train", "split.train", "A:B", "Dates to train on, validation included");
  AddFlag(command, "--test", "split.test", "C:D", "Dates to test on");
  command.add_flag_callback(
      "--refit", [this] { flags_.emplace_back("train.refit=true"); },
      "Also train through the file's last bar, into refit.apex");
  AddFlag(command, "--seed", "train.seed", "N", "Decides every random number");
}

absl::StatusOr<Settings> SettingsOptions::Load(Settings base) const {
  if (!config_.empty()) {
    ABSL_ASSIGN_OR_RETURN(const std::string toml, ReadFile(config_, size_t{1} << 20));
    ABSL_RETURN_IF_ERROR(ApplyToml(toml, config_, base));
  }
  for (const auto* list : {&assignments_, &flags_}) {
    for (const std::string& assignment : *list) {
      ABSL_RETURN_IF_ERROR(ApplyAssignment(assignment, base));
    }
  }
  ABSL_RETURN_IF_ERROR(CheckSettings(base));
  return base;
}

}  // namespace apex
