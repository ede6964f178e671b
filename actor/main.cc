#include "actor/actor.h"
#include "common/program.h"
#include "common/rpc.h"

namespace apex {
namespace {

ProgramBody Declare(CLI::App& app) {
  const auto learner = std::make_shared<std::string>(kDefaultLearnerAddress);
  app.add_option("--learner", *learner, "The learner's address")->capture_default_str();
  return [=] { return RunActor(*learner); };
}

}  // namespace
}  // namespace apex

int main(int argc, char** argv) {
  return apex::RunProgram(argc, argv, "An Apex Trader actor: it makes experience.", apex::Declare);
}
