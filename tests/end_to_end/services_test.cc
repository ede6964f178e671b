// Real servers, and calls that no sound peer would make.
#include <grpcpp/generic/generic_stub.h>

#include <future>

#include "common/identity.h"
#include "common/rpc/role.h"
#include "common/storage/packed.h"
#include "proto/coordinator.grpc.pb.h"
#include "proto/parameters.grpc.pb.h"
#include "proto/replay.grpc.pb.h"
#include "rl/transition.h"
#include "tests/support/process.h"

namespace apex {
namespace {

class Services : public testing::Test {
 protected:
  std::string Address(const std::string& name) { return "unix:" + (scratch_ / name).string(); }

  std::shared_ptr<grpc::Channel> Reach(const std::string& name) {
    return Must(Must(Role::Start("test", {})).Connect(Address(name), name, {}));
  }

  // With no actors and no replay server, so that it takes no group itself.
  Strings LeadCommand() {
    Strings command =
        ApexCommand({scratch_.Write("p.csv", ToCsv(Synthesize({.bars = 400}))), "--out",
                     scratch_ / "run", "--listen", Address("lead"), "--replay", Address("none")},
                    Quick());
    command[0] = ProgramPath("apex-learner");
    return command;
  }

  Scratch scratch_;
  Process replay_{{ProgramPath("apex-replay"), "--listen", Address("replay")}};
};

grpc::StatusCode CallByName(const std::shared_ptr<grpc::Channel>& channel,
                            const std::string& method, const std::string& message,
                            const std::map<std::string, std::string>& identity = {}) {
  grpc::ClientContext context;
  for (const auto& [key, value] : identity) context.AddMetadata(key, value);
  const grpc::Slice slice(message);
  const grpc::ByteBuffer request(&slice, 1);
  grpc::ByteBuffer reply;
  std::promise<grpc::StatusCode> code;
  grpc::GenericStub(channel).UnaryCall(
      &context, method, {}, &request, &reply,
      [&](const grpc::Status& status) { code.set_value(status.error_code()); });
  return code.get_future().get();
}

TEST_F(Services, EveryRoleAnswersHealthAndReflection) {
  const Process lead(LeadCommand());
  const Process actor(
      {ProgramPath("apex-actor"), "--learner", Address("none"), "--listen", Address("actor")});
  for (const char* role : {"replay", "lead", "actor"}) {
    EXPECT_EQ(CallByName(Reach(role), "/grpc.health.v1.Health/Check", ""), grpc::OK) << role;
    // Field 7, list_services, is empty.
    EXPECT_EQ(CallByName(Reach(role), "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
                         std::string("\x3a\x00", 2)),
              grpc::OK)
        << role;
    EXPECT_EQ(CallByName(Reach(role), "/no.Such/Method", ""), grpc::UNIMPLEMENTED) << role;
  }
}

TEST_F(Services, AProcessOfAnotherBuildIsRefused) {
  const Process lead(LeadCommand());
  for (const auto& [role, method] : {std::pair{"lead", "Coordinator/Join"},
                                     {"lead", "Coordinator/Train"},
                                     {"lead", "Parameters/Act"},
                                     {"replay", "Replay/Attend"},
                                     {"replay", "Replay/Sample"},
                                     {"replay", "Replay/UpdatePriorities"},
                                     {"replay", "Replay/Insert"},
                                     {"replay", "Replay/Finish"}}) {
    const std::string name = absl::StrCat("/apex.proto.", method);
    EXPECT_EQ(CallByName(Reach(role), name, ""), grpc::FAILED_PRECONDITION) << method;
    EXPECT_EQ(CallByName(Reach(role), name, "", {{"apex-build", "0123456789ab"}}),
              grpc::FAILED_PRECONDITION)
        << method;
  }
}

TEST_F(Services, APeerWithAnotherVersionOfALibraryIsRefused) {
  const Process lead(LeadCommand());
  const auto join = [&](const std::string& library) {
    grpc::ClientContext context;
    context.AddMetadata("apex-build", kBuild);
    context.AddMetadata("apex-library-" + library, "0.1");
    const auto stub = proto::Coordinator::NewStub(Reach("lead"));
    const auto stream = stub->Join(&context, {});
    for (proto::Welcome welcome; stream->Read(&welcome);) continue;
    return stream->Finish().error_code();
  };
  EXPECT_EQ(join("onednn"), grpc::FAILED_PRECONDITION);
  EXPECT_EQ(join("libtorch"), grpc::FAILED_PRECONDITION);
  EXPECT_EQ(join("unheard-of"), grpc::OK);
}

// It takes the call, and never says that the tables are open.
class StuckReplay : public proto::Replay::Service {
 public:
  grpc::Status Sample(grpc::ServerContext* context, const proto::SampleRequest*,
                      grpc::ServerWriter<proto::Batches>*) override {
    while (!context->IsCancelled()) absl::SleepFor(kTick);
    return grpc::Status::CANCELLED;
  }
};

TEST_F(Services, AReplayServerThatNeverOpensItsTablesEndsTheRun) {
  StuckReplay stuck;
  RoleOptions options;
  options.listen = Address("none");
  const auto server = Must(Must(Role::Start("test", options)).Serve({&stuck}));
  Strings command = LeadCommand();
  command.insert(command.end(), {"--patience", "3"});
  const Finished finished = Process(command).Wait();
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("no batches came for 3 s"));
  StopServing(*server);
}

TEST_F(Services, TheReplayServerRefusesWhatIsUnsoundAndGoesOnServing) {
  const auto stub = proto::Replay::NewStub(Reach("replay"));
  proto::SampleRequest request;
  request.set_run(1);
  request.set_attempt(7);
  request.add_agents(0);
  request.set_rows(10);
  request.set_actions(3);
  request.set_settings(PlainToml(With({"actor.lanes=1", "actor.steps=4", "replay.warm_up=0",
                                       "train.batch_size=2", "train.updates=1"})));
  Call call;
  const auto batches = stub->Sample(&call, request);
  batches->WaitForInitialMetadata();

  const auto open = [&](auto change) {
    proto::SampleRequest other = request;
    other.set_attempt(8);
    change(other);
    Call own;
    return stub->Sample(&own, other)->Finish().error_code();
  };
  EXPECT_EQ(open([](auto& r) { r.set_attempt(7); }), grpc::ALREADY_EXISTS);
  EXPECT_EQ(open([](auto& r) { r.set_run(2); }), grpc::FAILED_PRECONDITION);
  EXPECT_EQ(open([](auto& r) { r.set_settings("train.lag = 0"); }), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(open([](auto& r) { r.mutable_checkpoint()->set_round(5); }), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(open([](auto& r) {
              while (r.agents_size() < 4096) r.add_agents(0);
              r.set_settings("replay.capacity = 1000000000\ntrain.updates = 1000000000");
            }),
            grpc::RESOURCE_EXHAUSTED);
  proto::Done done;
  Call stranger;
  EXPECT_EQ(stub->Finish(&stranger, {}, &done).error_code(), grpc::FAILED_PRECONDITION);

  const auto insert = [&](uint64_t attempt, auto change) {
    Transition transition{};
    change(transition);
    proto::Block block;
    block.set_attempt(attempt);
    block.set_transitions(Pack(std::vector(4, transition)));
    block.set_td_errors(Pack(std::vector<float>(4)));
    Call own;
    const auto stream = stub->Insert(&own);
    stream->WriteLast(block, {});
    return stream->Finish().error_code();
  };
  EXPECT_EQ(insert(7, [](auto& t) { t.next_row = 10; }), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(insert(7, [](auto& t) { t.action = 3; }), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(insert(7, [](auto& t) { t.n_step_return = NAN; }), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(insert(6, [](auto& t) { t.next_row = 1; }), grpc::OK);  // An older attempt's.
  EXPECT_EQ(insert(7, [](auto& t) { t.next_row = 2; }), grpc::OK);
  proto::Batches drawn;
  ASSERT_TRUE(batches->Read(&drawn));
  EXPECT_EQ(Must(Unpack<Transition>(drawn.transitions())).at(0).next_row, 2);
}

TEST_F(Services, TheLeadRefusesUnsoundReportsAndOffersTheGroupAgain) {
  const Process lead(LeadCommand());
  const auto stub = proto::Coordinator::NewStub(Reach("lead"));
  Call join;
  proto::Welcome welcome;
  ASSERT_TRUE(stub->Join(&join, {})->Read(&welcome));
  const auto attempt = [&](uint64_t run, auto fill) {
    Call call;
    const auto stream = stub->Train(&call);
    proto::Report report;
    report.mutable_request()->set_run(run);
    stream->Write(report);
    if (proto::Task task; stream->Read(&task)) {
      fill(report);
      stream->WriteLast(report, {});
    }
    return stream->Finish().error_code();
  };
  EXPECT_EQ(attempt(welcome.run() + 1, [](auto&) {}), grpc::FAILED_PRECONDITION);
  EXPECT_EQ(attempt(welcome.run(), [](auto& r) { r.set_rounds(999); }), grpc::OUT_OF_RANGE);
  EXPECT_EQ(attempt(welcome.run(), [](auto& r) { r.set_checkpoint("junk"); }), grpc::DATA_LOSS);
  for (const int agents : {2, 3}) {
    EXPECT_EQ(attempt(welcome.run(),
                      [&](auto& r) {
                        for (int i = 0; i < agents; ++i) r.mutable_result()->add_agents();
                      }),
              grpc::DATA_LOSS);
  }
}

}  // namespace
}  // namespace apex
