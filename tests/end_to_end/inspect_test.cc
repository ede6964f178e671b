#include "tests/support/process.h"

namespace apex {
namespace {

TEST(Inspect, ShowsEveryFileAndNeedsNoFeatures) {
  const Scratch scratch;
  const std::string csv = ToCsv(Synthesize({.bars = 5}));
  const Finished run =
      Apex({"inspect", "--json", scratch.Write("a.csv", csv), scratch.Write("b.csv", ""),
            scratch.Write("c.csv", csv), "--set", "features.columns=Mine"});
  EXPECT_EQ(run.status, kExitBadInput);
  EXPECT_THAT(run.err, HasSubstr("b.csv: the file is empty"));
  const auto series = nlohmann::json::parse(run.out)["series"];
  ASSERT_EQ(series.size(), 2);
  EXPECT_EQ(series[1]["file"], (scratch / "c.csv").string());
}

}  // namespace
}  // namespace apex
