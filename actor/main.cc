#include "actor/actor.h"
#include "common/program.h"

namespace apex {
namespace {

ProgramBody Declare(CLI::App& app) {
  const auto learner = std::make_shared<std::string>(kDefaultLearnerAddress);
  const auto options = std::make_shared<RoleOptions>();
  app.add_option("--learner", *learner, "The learner's address")
      ->type_name("ADDRESS")
      ->capture_default_str();
  AddRoleOptions(app, *options);
  return [=] { return RunActor(*options, *learner); };
}

}  // namespace
}  // namespace apex

int main(int argc, char** argv) {
  return apex::RunProgram(argc, argv, "An Apex Trader actor: it makes experience.", apex::Declare);
}
