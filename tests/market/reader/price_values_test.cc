#include "market/checks/suspicions.h"
#include "market/reader/number_text.h"
#include "tests/market/price_text.h"

namespace apex {
namespace {

TEST(PriceValues, PricesOnDifferentScalesAreNeverMixed) {
  EXPECT_EQ(Must(Read("Date,Open,Adj Close\n2020-01-13,100,90\n")).open[0], 0);
  EXPECT_EQ(Must(Read("Date,Close\n2020-01-13,995\n2020-01-14,1.005\n")).close[1], 1005);
  EXPECT_TRUE(Must(Read("Date,Close,Adj Close\n2020-01-13,100,-1\n", {"data.adjust=false"}))
                  .faults.empty());
}

TEST(PriceValues, AdjustmentFollowsStepsAndNotRounding) {
  const std::string text =
      "Date,Close,Adj Close\n2020-01-13,100,49.00001\n2020-01-14,100,49\n2020-01-15,98,49\n";
  EXPECT_THAT(Must(Read(text)).adjustment,
              testing::Pointwise(testing::DoubleNear(1e-6), {1.0, 1.0, 100.0 / 98}));
  EXPECT_EQ(Must(Read(text)).adjustment[1], 1);
  EXPECT_EQ(Must(Read(text, {"data.adjust=false"})).adjustment[2], 1);
}

TEST(PriceValues, AnOpenThatNobodyTradedAtIsMissing) {
  EXPECT_THAT(
      Must(Read("Date,Open,High,Low,Close\n2020-01-13,2.96,30,29,29.5\n2020-01-14,296,30,29,29.5\n"
                "2020-01-15,30.1,30,29,29.5\n2020-01-16,29.6,3,2.9,29.5\n2020-01-17,29.6,,,29.5\n"))
          .open,
      testing::ElementsAre(0, 0, 30.1, 29.6, 29.6));
}

TEST(PriceValues, OtherColumnsSettleADoubtfulDecimalMark) {
  EXPECT_EQ(Must(Read("Datum,Zuletzt,+/- %\n13.01.2020,\"1,234\",\"0,52%\"\n")).close[0], 1.234);
  EXPECT_EQ(Must(Read("Date;Price;Change %\n13.01.2020;1,234;0.52%\n")).close[0], 1234);
}

TEST(PriceValues, FaultsMatterOnlyWhereTheyAreUsed) {
  const std::string text =
      "Date,Close\n2020-01-13,-1\n2020-01-14,2\n2020-01-15,3\n2020-01-16,4\n2020-01-16,5\n";
  const Bars bars = Must(Read(text));
  EXPECT_OK(CheckFaults(bars, {1, 3}, 0));
  EXPECT_THAT(CheckFaults(bars, {1, 3}, 1), IsBadInput("line 2: a price is negative"));
  EXPECT_THAT(CheckFaults(bars, {1, 4}, 0), IsBadInput("data.duplicates"));
  EXPECT_EQ(Must(Read(text, {"data.duplicates=first"})).close.back(), 4);
  EXPECT_EQ(Must(Read(text, {"data.duplicates=last"})).close.back(), 5);
}

TEST(Numbers, ThousandsMarksMustStandInTheirPlaces) {
  EXPECT_EQ(ParseNumber("1,23,456.5", Decimal::kPoint), 123456.5);
  EXPECT_EQ(ParseNumber("(1 234,5)", Decimal::kComma), -1234.5);
  for (const char* text : {"12,34", "0,123", "1234,567", "1.2.3", "inf", "1e999", "-", "$"}) {
    EXPECT_EQ(ParseNumber(text, Decimal::kPoint), std::nullopt) << text;
  }
}

TEST(Suspicions, FindAGap) {
  Bars bars = WeekdayBars({100, 101, 102, 103});
  bars.time[3] += 4 * kWeek;
  EXPECT_THAT(Describe(AllSuspicions(bars)),
              testing::ElementsAre("gaps longer than a holiday: 1, on 2020-02-06"));
}

TEST(Suspicions, FindAnOpenOutsideItsRange) {
  EXPECT_THAT(
      Describe(AllSuspicions(Must(
          Read("Date,Open,High,Low,Close\n2020-01-13,29,30,29,29.5\n2020-01-14,31,30,29,29.6\n")))),
      testing::ElementsAre("opens outside the bar's range: 1, on 2020-01-14"));
}

}  // namespace
}  // namespace apex
