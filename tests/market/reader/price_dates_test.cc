#include <cmath>
#include <random>

#include "tests/market/price_text.h"

namespace apex {
namespace {

TEST(PriceDates, OrdersTimesOfDayByTheClock) {
  EXPECT_EQ(
      Must(
          Read(
              "Date,Time,Close\n2020-01-13,1:00 PM,4\n2020-01-13,12:00 PM,3\n2020-01-13,9:30 AM,2\n"
              "2020-01-13,12:00 AM,1\n"))
          .close,
      std::vector<double>({1, 2, 3, 4}));
  EXPECT_EQ(
      Must(Read("Date,Close\n2020-11-01T01:00:00-05:00,2\n2020-11-01T01:30:00-04:00,1\n")).close,
      std::vector<double>({1, 2}));
}

TEST(PriceDates, HoursAloneAndFormatsWithOffsetsKeepTheFilesClock) {
  EXPECT_EQ(Must(Read("Date,Hour,Close\n2020-01-13,9,1\n2020-01-13,16,2\n")).time[0],
            At("2020-01-13T09"));
  EXPECT_EQ(Must(Read("Date,Time,Close\n2020-01-13,5,1\n2020-01-13,1630,2\n")).time[0],
            At("2020-01-13T00:05"));
  EXPECT_EQ(
      Must(Read("Date,Close\n2020-01-13 00:00 +0900,1\n", {"data.date_format=%Y-%m-%d %H:%M %z"}))
          .time[0],
      At("2020-01-13"));
}

TEST(PriceDates, SettlesDayOrMonthFirstFromTheSpacing) {
  std::string monthly = "Date,Close\n";
  for (int i = 0; i < 30; ++i) absl::StrAppend(&monthly, i % 12 + 1, "/1/", 2010 + i / 12, ",5\n");
  EXPECT_EQ(Must(Read(monthly)).time[1], At("2010-02-01"));
  const std::string doubtful = "Date,Close\n01/02/2020,5\n01/03/2020,6\n";
  EXPECT_THAT(Read(doubtful), IsBadInput("data.date_format"));
  EXPECT_EQ(Must(Read(doubtful, {"data.date_format=dmy"})).time[1], At("2020-03-01"));
  EXPECT_EQ(Must(Read(doubtful, {"data.date_format=%m/%d/%Y"})).time[1], At("2020-01-03"));
}

TEST(PriceDates, TwoDigitYearsAndEpochsCrossTheirTurningPoints) {
  EXPECT_EQ(Must(Read("Date,Close\n12/30/27,1\n12/30/60,2\n12/30/99,3\n12/30/23,4\n")).time,
            std::vector({At("1927-12-30"), At("1960-12-30"), At("1999-12-30"), At("2023-12-30")}));
  EXPECT_EQ(Must(Read("DATE,SP500\n43843,1\n")).time[0], At("2020-01-13"));
  EXPECT_EQ(Must(Read("time,close\n-86400000,1\n86400000,2\n1578873600000,3\n")).time,
            std::vector({At("1969-12-31"), At("1970-01-02"), At("2020-01-13")}));
}

TEST(PriceDates, ADamagedDateIsRefusedInTheFirstRowToo) {
  for (const std::string date : {"2020-01-1O", "2020-01-13 10:3O", "2020-01-13 4:00P", "2020-13-45",
                                 "Jna 13 2020", "#VALUE!"}) {
    EXPECT_THAT(Read("Date,Close\n" + date + ",10\n2020-01-14,11\n2020-01-15,12\n"),
                IsBadInput("line 2"));
    EXPECT_THAT(Read(absl::StrCat(date, ",10\n", date,
                                  ",10\n2020-01-14,11\n2020-01-15,12\n2020-01-16,13\n")),
                IsBadInput("line 1"));
  }
  for (const std::string title : {"Rows,2", "Date,7203", ",0", "Unnamed: 0,0"}) {
    EXPECT_EQ(Must(Read(title + "\n2020-01-14,11\n2020-01-15,12\n")).size(), 2) << title;
  }
}

Time Swapped(Time time) {
  const absl::CivilSecond at = ToCivil(time);
  if (at.day() > 12) return time;
  return ToTime(absl::CivilSecond(at.year(), at.day(), at.month(), at.hour(), at.minute()));
}

using Rows = std::vector<std::pair<Time, double>>;

Rows RowsOf(const Bars& bars) {
  Rows rows(bars.size());
  for (int row = 0; row < bars.size(); ++row) rows[row] = {bars.time[row], bars.close[row]};
  return rows;
}

absl::StatusOr<Bars> ReadRows(const Rows& rows) {
  std::string text = "Date,Close\n";
  for (const auto& [time, close] : rows) absl::StrAppend(&text, FormatTime(time), ",", close, "\n");
  return Read(text);
}

TEST(PriceDates, RowsOutOfOrderAreSorted) {
  for (const int seed : {1, 2, 3, 4, 5}) {
    const Bars bars = Synthesize({.bars = 600, .seed = seed}).bars;
    Rows rows = RowsOf(bars);
    std::ranges::rotate(rows, rows.begin() + 250);
    EXPECT_EQ(Must(ReadRows(rows)).time, bars.time);
    std::ranges::sort(rows, {}, &Rows::value_type::second);
    EXPECT_EQ(Must(ReadRows(rows)).time, bars.time);
  }
}

TEST(PriceDates, DatesThatTurnBackWhileThePricesRunOnAreRefused) {
  for (const int seed : {1, 2, 3, 4, 5}) {
    Rows rows = RowsOf(Synthesize({.bars = 600, .seed = seed}).bars);
    for (int row = 400; row < 600; row += 10) rows[row].first -= 365 * kDay + kHour;
    EXPECT_THAT(ReadRows(rows),
                testing::AllOf(IsBadInput("line 402"), IsBadInput("the dates turn back")));
  }
}

TEST(PriceDates, SwappedDaysAndMonthsAreRefusedInAnyOrderOfRows) {
  for (const Time interval : {6 * kHour, kDay, kWeek}) {
    for (const int seed : {1, 2, 3, 4, 5}) {
      Rows rows = RowsOf(Synthesize({.bars = 3000, .seed = seed}).bars);
      for (int row = 0; auto& [time, close] : rows) time = At("1990-01-01") + interval * row++;
      ASSERT_OK(ReadRows(rows).status());
      // With some seeds, only a part that was added later.
      const Time first = seed % 2 == 0 ? At("1991-01-01") : 0;
      for (auto& [time, close] : rows) time = time < first ? time : Swapped(time);
      EXPECT_THAT(ReadRows(rows), IsBadInput("swapped days and months"));
      std::ranges::sort(rows);
      EXPECT_THAT(ReadRows(rows), IsBadInput("swapped days and months"));
    }
  }
}

TEST(PriceDates, ATwelveHourClockNeedsAmAndPm) {
  const auto read = [](const std::vector<int>& hours) {
    Rows rows;
    for (int day = 0; day < 10; ++day) {
      for (const int hour : hours) rows.emplace_back(day * kDay + hour * kHour, 100 + day);
    }
    return ReadRows(rows).status();
  };
  EXPECT_THAT(read({1, 2, 3, 9, 10, 11, 12}), IsBadInput("AM and PM"));
  EXPECT_THAT(read({9, 10, 11, 12, 1, 2, 3}), IsBadInput("line 6"));
  EXPECT_OK(read({9, 10, 11, 12, 13, 14, 15}));
  EXPECT_OK(read({1, 2, 3, 5, 6}));
  EXPECT_OK(read({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}));
}

TEST(PriceDates, PricesWithNoMemoryAreNotTakenForSwapped) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  std::student_t_distribution<double> noise(2);
  Rows pegged;
  Rows spiking;   // A rate that is high on each month's first day.
  Rows accruing;  // A fund that pays out each month.
  for (Time time = At("1900-01-01"); time < At("2020-01-01"); time += kDay) {
    if (Weekday(time) > 4) continue;
    pegged.emplace_back(time, std::exp(0.001 * noise(random)));
    spiking.emplace_back(time, pegged.back().second + (ToCivil(time).day() == 1 ? 0.3 : 0));
    accruing.emplace_back(time, 100 + 0.01 * ToCivil(time).day());
  }
  EXPECT_OK(ReadRows(pegged).status());
  EXPECT_OK(ReadRows(spiking).status());
  EXPECT_OK(ReadRows(accruing).status());
}

TEST(PriceDates, ReadsHoursMonthsAndFractionsOfADay) {
  EXPECT_EQ(Must(Read("Date,Close\n2013052301,1\n2013052302,2\n")).time[1], At("2013-05-23T02"));
  EXPECT_EQ(Must(Read("Date,Close\n1701010100,1\n")).time[0], 1701010100);
  EXPECT_EQ(Must(Read("Date,Close\n01/1985,1\n02/1985,2\n")).time[1], At("1985-02-01"));
  const std::string months = "Date,Close\nJan-85,1.5\nFeb-85,2\n";
  EXPECT_THAT(Read(months), IsBadInput("data.date_format"));
  EXPECT_EQ(Must(Read(months, {"data.date_format=%b-%y"})).time[1], At("1985-02-01"));
  EXPECT_EQ(Must(Read("Date,Time,Close\n2020-01-13,0,1\n2020-01-13,0.041666667,2\n")).time[1],
            At("2020-01-13T01"));
  EXPECT_THAT(Read("Date,Close\n2020-01-13 9:00,1\n2020-01-13 9.30,2\n"), IsBadInput("line 3"));
  EXPECT_THAT(Read("Year,Month,Day,Close\n2020,1,13,1\n"), IsBadInput("join the date's parts"));
}

}  // namespace
}  // namespace apex
