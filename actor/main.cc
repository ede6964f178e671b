#include "actor/actor.h"
#include "common/identity.h"
#include "common/program.h"
#include "common/rpc/role.h"
#include "model/cpu_product.h"

namespace apex {
namespace {

ProgramBody Declare(CLI::App& app) {
  const auto learner = std::make_shared<std::string>();
  const auto options = std::make_shared<RoleOptions>();
  app.add_option("--learner", *learner, "The learner's address")->type_name("ADDRESS");
  AddRoleOptions(app, *options);
  return [=]() -> absl::Status {
    LoadedLibraries() = {{"onednn", OneDnnVersion()}};
    ABSL_RETURN_IF_ERROR(FillInAddress(Server::kLearner, *options, *learner));
    return Outcome(*options, RunActor(*options, *learner));
  };
}

}  // namespace
}  // namespace apex

int main(int argc, char** argv) {
  return apex::RunProgram(argc, argv, "An Apex Trader actor: it makes experience.", apex::Declare);
}
