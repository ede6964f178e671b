#include <numeric>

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

TEST(PriceDates, WrongDatesAreRefusedAndRowsOutOfOrderAreSorted) {
  for (const int seed : {1, 2, 3, 4, 5}) {
    const Bars bars = Synthesize({.bars = 600, .seed = seed}).bars;
    const auto read = [&](const std::vector<int>& order, bool swap_where_it_fits) {
      std::string text = "Date,Close\n";
      for (const int row : order) {
        const absl::CivilSecond date = ToCivil(bars.time[row]);
        const bool swap = swap_where_it_fits && date.day() <= 12;
        absl::StrAppend(&text, swap ? date.day() : date.month(), "/",
                        swap ? date.month() : date.day(), "/", date.year(), ",", bars.close[row],
                        "\n");
      }
      return Read(text, {"data.date_format=mdy"});
    };
    std::vector<int> order(bars.size());
    std::iota(order.begin(), order.end(), 0);
    EXPECT_THAT(read(order, true), IsBadInput("swapped days and months"));
    std::ranges::reverse(order);
    EXPECT_THAT(read(order, true), IsBadInput("swapped days and months"));
    std::ranges::rotate(order, order.begin() + 250);
    EXPECT_EQ(Must(read(order, false)).time, bars.time);
    std::ranges::sort(order, {}, [&](int row) { return bars.close[row]; });
    EXPECT_EQ(Must(read(order, false)).time, bars.time);
  }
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
