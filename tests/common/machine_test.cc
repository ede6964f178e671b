#include "common/machine.h"

#include "common/storage/serialize.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

GroupLimits LimitsOf(const std::string& membership,
                     const std::vector<std::pair<std::string, std::string>>& files) {
  const Scratch scratch;
  for (const auto& [name, text] : files) {
    fs::create_directories((scratch / name).parent_path());
    scratch.Write(name, text);
  }
  return ReadGroupLimits(scratch.Write("membership", membership), scratch / "");
}

TEST(GroupLimits, AreTheTightestFromTheRootDown) {
  const GroupLimits systemd =
      LimitsOf("0::/user.slice/run.scope\n", {{"user.slice/cpu.max", "300000 100000\n"},
                                              {"user.slice/memory.max", "max\n"},
                                              {"user.slice/run.scope/cpu.max", "max 100000\n"},
                                              {"user.slice/run.scope/memory.max", "4096\n"},
                                              {"user.slice/other.scope/memory.max", "1\n"}});
  EXPECT_EQ(std::pair(systemd.cores, systemd.bytes), std::pair(3.0, 4096.0));

  const GroupLimits slurm = LimitsOf("5:memory:/slurm/job/step\n4:cpu,cpuacct:/slurm/job\n",
                                     {{"memory/slurm/job/memory.limit_in_bytes", "8192"},
                                      {"cpu,cpuacct/cpu.cfs_quota_us", "-1"},
                                      {"cpu,cpuacct/cpu.cfs_period_us", "100000"},
                                      {"cpu,cpuacct/slurm/job/cpu.cfs_quota_us", "50000"},
                                      {"cpu,cpuacct/slurm/job/cpu.cfs_period_us", "100000"}});
  EXPECT_EQ(std::pair(slurm.cores, slurm.bytes), std::pair(0.5, 8192.0));

  EXPECT_EQ(LimitsOf("0::/docker/abc\n", {{"cpu.max", "200000 100000"}}).cores, 2);
  EXPECT_EQ(LimitsOf("", {}).bytes, INFINITY);
}

// It behaves as a protobuf message of 3 GiB does.
struct HugeMessage {
  static size_t ByteSizeLong() { return size_t{3} << 30; }
  static bool SerializeToString(std::string*) { return false; }
};

TEST(Serialize, GivesAnErrorAndNoEmptyStringForAHugeMessage) {
  EXPECT_THAT(Serialize(HugeMessage(), "the model").status().message(),
              HasSubstr("cannot store the model: it has 3072 MiB"));
}

}  // namespace
}  // namespace apex
