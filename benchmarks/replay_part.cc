// The replay service over gRPC with two million transitions: draws, new priorities, and inserts at
// an eighth of their rate. This thread is both the learner and the actors.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <fstream>

#include "common/machine.h"
#include "common/random.h"
#include "common/rpc/role.h"
#include "common/storage/packed.h"
#include "replay_server/replay_service.h"
#include "rl/schedule.h"
#include "rl/transition.h"

namespace apex {
namespace {

constexpr int kCapacity = 2'000'000;

double ResidentBytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

std::string RandomErrors(int64_t count) {
  Random random(Purpose::kSampling, {count});
  std::vector<float> errors(count);
  for (float& error : errors) error = static_cast<float>(-std::log(1 - random.Uniform()));
  return Pack(errors);
}

void ReplayOverGrpc(benchmark::State& state) {
  Settings settings = PlainDefaults();
  settings.replay_capacity = kCapacity;
  settings.train_batch_size = 512;
  settings.train_updates = 1'000'000'000;
  const Schedule schedule(settings);
  const int64_t samples = int64_t{schedule.UpdatesIn(0)} * settings.train_batch_size;

  RoleOptions options;
  const std::filesystem::path socket =
      std::filesystem::temp_directory_path() / absl::StrCat("apex-", UniqueNumber());
  options.listen = "unix:" + socket.string();
  const Role role = Role::Start("replay", options).value();
  ReplayService service;
  const auto server = role.Serve({&service}).value();
  const auto stub = proto::Replay::NewStub(role.Connect(options.listen, "replay", {}).value());
  const double bytes_before = ResidentBytes();

  proto::SampleRequest request;
  request.add_agents(0);
  request.set_rows(1);
  request.set_actions(1);
  request.set_settings(PlainToml(settings));
  const std::stop_source stop;
  Call sample_call(stop.get_token());
  Call insert_call(stop.get_token());
  Call priority_call(stop.get_token());
  proto::Done done;
  const auto batches = stub->Sample(&sample_call, request);
  batches->WaitForInitialMetadata();
  const auto blocks = stub->Insert(&insert_call);
  const auto priorities = stub->UpdatePriorities(&priority_call, &done);

  proto::Block block;
  block.set_transitions(Pack(std::vector<Transition>(schedule.block_size())));
  block.set_td_errors(RandomErrors(schedule.block_size()));
  proto::Priorities update;
  update.set_td_errors(RandomErrors(samples));
  const auto play_round = [&] {
    for (; block.number() < schedule.BlocksBefore(update.round() + schedule.lag());
         block.set_number(block.number() + 1)) {
      blocks->Write(block);
    }
    proto::Batches drawn;
    if (!batches->Read(&drawn) || !priorities->Write(update)) state.SkipWithError("a stream broke");
    update.set_round(update.round() + 1);
  };
  while (schedule.BlocksBefore(update.round()) * schedule.block_size() < kCapacity) play_round();
  while (state.KeepRunning()) play_round();
  state.SetItemsProcessed(state.iterations() * samples);
  state.counters["bytes_per_transition"] = (ResidentBytes() - bytes_before) / kCapacity;
  stop.request_stop();
  StopServing(*server);
}
BENCHMARK(ReplayOverGrpc)->UseRealTime()->Iterations(1000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace apex
