#include "common/settings/options.h"

#include "common/storage/files.h"

namespace apex {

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

void SettingsOptions::AddSearchFlags(CLI::App& command) {
  command
      .add_option_function<std::string>(
          "--over", [this](const std::string& text) { over_.push_back(text); },
          "Values to try for one setting; may be repeated")
      ->type_name("SECTION.KEY=[A,B,...]")
      ->trigger_on_parse();
  AddFlag(command, "--tries", "search.tries", "N", "The most combinations to try");
}

absl::StatusOr<Settings> SettingsOptions::Load(const Settings& base) const {
  std::string toml;
  if (!config_.empty()) {
    ABSL_ASSIGN_OR_RETURN(toml, ReadFile(config_, size_t{1} << 20));
  }
  const auto apply_to = [&](Settings settings) -> absl::StatusOr<Settings> {
    ABSL_RETURN_IF_ERROR(ApplyToml(toml, config_, settings));
    for (const auto* list : {&assignments_, &flags_}) {
      for (const std::string& assignment : *list) {
        ABSL_RETURN_IF_ERROR(ApplyAssignment(assignment, settings));
      }
    }
    if (!over_.empty()) settings.search_over = over_;
    ABSL_RETURN_IF_ERROR(CheckSettings(settings));
    return settings;
  };
  ABSL_ASSIGN_OR_RETURN(Settings settings, apply_to(base));
  return base == Settings() && !UsesRecipes(settings) ? apply_to(PlainDefaults()) : settings;
}

}  // namespace apex
