#include "common/program.h"

#include <filesystem>
#include <iostream>

#include "common/identity.h"
#include "common/log.h"
#include "common/text.h"

namespace apex {

int RunProgram(int argc, char** argv, const char* description,
               ProgramBody (*declare)(CLI::App&)) noexcept {
  absl::Status status;
  try {
    StartLogging(argv[0]);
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

}  // namespace apex
