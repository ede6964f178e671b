// The commands of `apex`. Each declares its options on its own sub-command, and returns its body.
#pragma once

#include "common/program.h"
#include "common/settings/options.h"

namespace apex {

ProgramBody DeclareTrain(CLI::App& command);
ProgramBody DeclareSearch(CLI::App& command);
ProgramBody DeclareCompare(CLI::App& command);
ProgramBody DeclarePaper(CLI::App& command);
ProgramBody DeclareBacktest(CLI::App& command);
ProgramBody DeclareSignal(CLI::App& command);
ProgramBody DeclareInspect(CLI::App& command);
ProgramBody DeclareExport(CLI::App& command);
ProgramBody DeclareSynth(CLI::App& command);
ProgramBody DeclareCerts(CLI::App& command);

}  // namespace apex
