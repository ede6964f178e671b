#include "market/reader/price_file.h"

#include <arrow/api.h>
#include <arrow/io/file.h>
#include <parquet/arrow/writer.h>

#include <numeric>

#include "absl/strings/str_replace.h"
#include "market/reader/number_text.h"
#include "market/reader/sheet.h"
#include "market/suspicions.h"
#include "tests/support/process.h"

namespace apex {
namespace {

absl::StatusOr<Bars> Read(const std::string& text, const Strings& assignments = {}) {
  const Scratch scratch;
  return ReadBars(scratch.Write("prices.csv", text), With(assignments));
}

constexpr const char* kClean =
    "Date,Open,High,Low,Close,Volume\n"
    "2020-01-13,1000.5,1020,990,1010.25,1500\n"
    "2020-01-14,1011,1030,1005,1020.5,2000\n";

void ExpectClean(const Bars& bars, const std::string& text) {
  EXPECT_EQ(bars.time, std::vector({At("2020-01-13"), At("2020-01-14")})) << text;
  EXPECT_EQ(bars.open, std::vector({1000.5, 1011.0})) << text;
  EXPECT_EQ(bars.close, std::vector({1010.25, 1020.5})) << text;
  EXPECT_EQ(bars.volume, std::vector({1500.0, 2000.0})) << text;
}

TEST(PriceFile, EveryLayoutGivesTheSameBars) {
  const std::string clean = kClean;
  for (const std::string& text : Strings{
           clean,
           "\xef\xbb\xbf" + absl::StrReplaceAll(clean, {{"\n", "\r\n"}}),
           absl::StrReplaceAll(clean, {{"\n", "\r"}, {",", " , "}}),
           "My prices\nDownloaded,2024-05-06,12\n\n" + clean +
               "\n,,,,,\nTotal,,,,2030.75,3500\nSource: a vendor",
           clean + "2020-01-15,null,null,null,null,null\n2020-01-16,0,0,0,0,0\n2020-01-14,1011,"
                   "1030,1005,1020.5,2000",
           "VOLUME\tclose\tPrev "
           "Close\tdate\topen\n2K\t1020.5\t7\t01/14/2020\t1011\n1.5K\t1010.25\t7\t1/13/"
           "2020\t1000.5\n",
           "Datum;Erster;Schlusskurs;Volumen\n13.01.2020;1.000,5;1.010,25 "
           "€;1.500\n14.01.2020;1.011;1.020,5 €;2.000\n",
           "Date,Close/Last,Volume,Open\n\"Jan 13, "
           "2020\",\"$1,010.25\",\"1,500\",$1000.5\n14-Jan-2020,$1020.5,2000,$1011\n",
           "20200113,1000.5,1020,990,1010.25,1500\n20200114,1011,1030,1005,1020.5,2000\n",
           "Price,Close,Open,Volume\nTicker,7203,7203,7203\nDate,,,\n2020-01-13 "
           "00:00:00+09:00,1010.25,1000.5,1500\n"
           "2020-01-14 00:00:00+09:00,1020.5,1011,2000\n",
           ",time,open,close,Volume,Volume "
           "MA\n0,1578873600,1000.5,1010.25,1500,9\n1,1578960000000,1011,1020.5,2000,9\n",
           "日付,始値,終値,出来高\n2020年1月13日,1000.5,1010.25,1500\n2020/1/14,1011,1020.5,2000\n",
           "<DATE>\t<OPEN>\t<CLOSE>\t<TICKVOL>\t<VOL>\n2020.01.13\t1000.5\t1010.25\t1500\t0\n2020."
           "01.14\t1011\t1020.5\t2000\t0\n",
           "Date,X.Open,X.Close,X.Volume\n43843,1000.5,1010.25,1500,\n43844,1011,1020.5,2000,\n",
           "open,close,volume\n2020-01-14,1011,1020.5,2000\n2020-01-13,1000.5,1010.25,1500\n",
           "Date,Open,Close,Volume\n1,2020-01-13,1000.5,1010.25,1500\n2,2020-01-14,1011,1020.5,"
           "2000\n",
           ",ts_code,trade_date,open,close,pre_close,vol,amount\n0,1.SZ,20200114.0,1011,1020.5,7,"
           "2000,987654321\n1,1.SZ,20200113.0,1000.5,1010.25,7,1500,987654321\n",
           "7203 "
           "東証1部,,,\nデータ日付,終値（円）,始値,売買高(株)\n2020/01/"
           "13(月),1010.25,1000.5,0.15万\n2020/01/14 (火),1020.5,1011,2000\n",
           "日期Date,开盘Open,收盘Close,成交量（手）Volume\n20200113,1000.5,1010.25,1500\n20200114,"
           "1011,1020.5,2000\n",
           "sep=;\nDATUM;ERÖFFNUNG;Schlußkurs;Stücke;Volumen\n13.01.2020;1000,5;1010,25;1500;7\n14."
           "01.2020;1011;1020,5;2000;7\n",
           "date,close,volume,open\n16:00,1021,10,1020\n2020/01/14,1020.5,2000,1011\n2020/01/"
           "13,1010.25,1500,1000.5\n",
           "Date,Open,Close Close price adjusted for splits.,Adj Close Adjusted close "
           "price,Volume\n2020-01-13,1000.5,1010.25,1,1500\n2020-01-14,0.2 "
           "Dividend\n2020-01-14,1011,1020.5,1,2000\n",
           "timestamp,open (USD),close (USD),open (USD),close "
           "(USD),volume\n2020-01-13,1000.5,1010.25,1000.5,1010.25,1500\n2020-01-14,1011,1020.5,"
           "1011,1020.5,2000\n",
           "Price,Open,Close,Volume\nTicker,A,A,A\nDate,,,\n43843,1000.5,1010.25,1500\n43844,1011,"
           "1020.5,2000\n",
           "1578873600.0,1000.5,1020,990,1010.25,1500\n1578960000.0,1011,1030,1005,1020.5,2000\n",
           "Date,Symbol,Open,Close,Volume\nJan\u00a013 "
           "2020,A,1000.5,1010.25,1500\n2020-01-14\u00a00:00,a,1011,1020.5,2000\n",
           "time,volume,mid_o,mid_h,mid_l,mid_c\n20200113,1500,1000.5,1020,990,1010.25\n20200114,"
           "2000,1011,1030,1005,1020.5\n",
           "Date,AskClose,BidClose,BidOpen,Volume\n20200113,7,1010.25,1000.5,1500\n20200114,7,1020."
           "5,1011,2000\n",
           "Date,Open,Settle,Bid Close,Last Adj "
           "Factor,Volume,Year,Month\n43843,1000.5,1010.25,7,1,1500,2020,1\n43844,1011,1020.5,7,1,"
           "2000,2020,1\n",
           "Дата,Цена,Откр.,Объём\n13.01.2020,1010.25,1000.5,1500\n14.01.2020,1020.5,1011,2000\n",
           "t,o,h,l,c,v\n1578873600,1000.5,1020,990,1010.25,1500\n1578960000,1011,1030,1005,1020.5,"
           "2000\n",
       }) {
    const absl::StatusOr<Bars> bars = Read(text);
    ASSERT_TRUE(bars.ok()) << bars.status() << "\n" << text;
    ExpectClean(*bars, text);
  }
}

TEST(PriceFile, ReadsGzipAndRefusesOneThatIsCutShort) {
  const Scratch scratch;
  const std::string packed = Process({"gzip", "-c", scratch.Write("a.csv", kClean)}).Wait().out;
  ExpectClean(Must(Read(packed)), "gzip");
  EXPECT_THAT(Read(packed.substr(0, packed.size() - 12)), IsBadInput("gzip"));
}

// The clean file's two bars, at these instants.
absl::StatusOr<Bars> ReadAsParquet(const char* first, const char* second, const std::string& zone) {
  arrow::TimestampBuilder times(arrow::timestamp(arrow::TimeUnit::NANO, zone),
                                arrow::default_memory_pool());
  EXPECT_TRUE(times.AppendValues({At(first) * 1'000'000'000, At(second) * 1'000'000'000}).ok());
  const auto column = [](const std::vector<double>& values) {
    arrow::DoubleBuilder builder;
    EXPECT_TRUE(builder.AppendValues(values).ok());
    return *builder.Finish();
  };
  const auto schema = arrow::schema({{"Close", arrow::float64()},
                                     {"Open", arrow::float64()},
                                     {"Volume", arrow::float64()},
                                     {"Date", times.type()}});
  const auto table = arrow::Table::Make(schema, {column({1010.25, 1020.5}), column({1000.5, 1011}),
                                                 column({1500, 2000}), *times.Finish()});
  const Scratch scratch;
  EXPECT_TRUE(
      parquet::arrow::WriteTable(*table, arrow::default_memory_pool(),
                                 *arrow::io::FileOutputStream::Open(scratch / "a.parquet"), 2,
                                 parquet::default_writer_properties(),
                                 parquet::ArrowWriterProperties::Builder().store_schema()->build())
          .ok());
  return ReadBars(scratch / "a.parquet", {});
}

TEST(PriceFile, ReadsParquetOnTheClockOfItsZone) {
  for (const char* zone : {"", "UTC"})
    ExpectClean(Must(ReadAsParquet("2020-01-13", "2020-01-14", zone)), zone);
  ExpectClean(Must(ReadAsParquet("2020-01-13T03:30", "2020-01-14T03:30", "-03:30")), "offset");
  EXPECT_THAT(ReadAsParquet("2020-01-13", "2020-01-14", "Mars/Olympus"),
              IsBadInput("zone Mars/Olympus"));
  if (!fs::exists("/usr/share/zoneinfo/Europe/Berlin")) GTEST_SKIP() << "needs tzdata";
  EXPECT_THAT(Must(ReadAsParquet("2020-03-26T23", "2020-03-29T22:05:07", "Europe/Berlin")).time,
              testing::ElementsAre(At("2020-03-27"), At("2020-03-30T00:05:07")));
}

TEST(PriceFile, DecodesByMarkOrSetting) {
  std::string wide = "\xff\xfe";
  for (const char c : std::string(kClean)) wide += {c, '\0'};
  ExpectClean(Must(Read(wide)), "UTF-16");
  const std::string latin = absl::StrReplaceAll(kClean, {{"Open",
                                                          "Er\xf6"
                                                          "ffnung"}});
  EXPECT_THAT(Read(latin), IsBadInput("data.encoding"));
  ExpectClean(Must(Read(latin, {"data.encoding=windows-1252"})), "Windows-1252");
}

TEST(PriceFile, OrdersTimesOfDayByTheClock) {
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

TEST(PriceFile, HoursAloneAndFormatsWithOffsetsKeepTheFilesClock) {
  EXPECT_EQ(Must(Read("Date,Hour,Close\n2020-01-13,9,1\n2020-01-13,16,2\n")).time[0],
            At("2020-01-13T09"));
  EXPECT_EQ(Must(Read("Date,Time,Close\n2020-01-13,5,1\n2020-01-13,1630,2\n")).time[0],
            At("2020-01-13T00:05"));
  EXPECT_EQ(
      Must(Read("Date,Close\n2020-01-13 00:00 +0900,1\n", {"data.date_format=%Y-%m-%d %H:%M %z"}))
          .time[0],
      At("2020-01-13"));
}

TEST(PriceFile, PricesOnDifferentScalesAreNeverMixed) {
  EXPECT_EQ(Must(Read("Date,Open,Adj Close\n2020-01-13,100,90\n")).open[0], 0);
  EXPECT_EQ(Must(Read("Date,Close\n2020-01-13,995\n2020-01-14,1.005\n")).close[1], 1005);
  EXPECT_TRUE(Must(Read("Date,Close,Adj Close\n2020-01-13,100,-1\n", {"data.adjust=false"}))
                  .faults.empty());
}

TEST(PriceFile, SettlesDayOrMonthFirstFromTheSpacing) {
  std::string monthly = "Date,Close\n";
  for (int i = 0; i < 30; ++i) absl::StrAppend(&monthly, i % 12 + 1, "/1/", 2010 + i / 12, ",5\n");
  EXPECT_EQ(Must(Read(monthly)).time[1], At("2010-02-01"));
  const std::string doubtful = "Date,Close\n01/02/2020,5\n01/03/2020,6\n";
  EXPECT_THAT(Read(doubtful), IsBadInput("data.date_format"));
  EXPECT_EQ(Must(Read(doubtful, {"data.date_format=dmy"})).time[1], At("2020-03-01"));
  EXPECT_EQ(Must(Read(doubtful, {"data.date_format=%m/%d/%Y"})).time[1], At("2020-01-03"));
}

TEST(PriceFile, TwoDigitYearsAndEpochsCrossTheirTurningPoints) {
  EXPECT_EQ(Must(Read("Date,Close\n12/30/27,1\n12/30/60,2\n12/30/99,3\n12/30/23,4\n")).time,
            std::vector({At("1927-12-30"), At("1960-12-30"), At("1999-12-30"), At("2023-12-30")}));
  EXPECT_EQ(Must(Read("DATE,SP500\n43843,1\n")).time[0], At("2020-01-13"));
  EXPECT_EQ(Must(Read("time,close\n-86400000,1\n86400000,2\n1578873600000,3\n")).time,
            std::vector({At("1969-12-31"), At("1970-01-02"), At("2020-01-13")}));
}

TEST(PriceFile, AdjustmentFollowsStepsAndNotRounding) {
  const std::string text =
      "Date,Close,Adj Close\n2020-01-13,100,49.00001\n2020-01-14,100,49\n2020-01-15,98,49\n";
  EXPECT_THAT(Must(Read(text)).adjustment,
              testing::Pointwise(testing::DoubleNear(1e-6), {1.0, 1.0, 100.0 / 98}));
  EXPECT_EQ(Must(Read(text)).adjustment[1], 1);
  EXPECT_EQ(Must(Read(text, {"data.adjust=false"})).adjustment[2], 1);
}

TEST(PriceFile, SeveralSymbolsNeedAChoice) {
  for (const char* text :
       {"tic,date,close\nA,2020-01-13,1\nB,2020-01-13,2\nA,2020-01-14,3\n",
        "Date,Name,Close\n2020-01-13,A,1\n2020-01-13,B,2\n2020-01-14,A,3\n",
        "Ticker,A,A,B,B\nPrice,Open,Close,Open,Close\nDate,,,,\n2020-01-13,7,1,7,2\n2020-01-14,7,3,"
        ",\n",
        ",Close,Close,Open,Open\n,A,B,A,B\nDate,,,,\n2020-01-13,1,2,7,7\n2020-01-14,3,,7,\n",
        "Date,Close,Close\n,A,B\n2020-01-13,1,2\n2020-01-14,3,\n",
        "Ticker,A,B\nDate,,\n2020-01-13,1,2\n2020-01-14,3,\n",
        "Date,Close_A,B.Close\n2020-01-13,1,2\n2020-01-14,3,\n",
        "\"('Close', 'A')\",\"('B', 'Close')\",Date\n1,2,2020-01-13\n3,,2020-01-14\n",
        "Price,Close,Close\nTicker,A,B\nDate,,\n2020-01-13,1,2\n2020-01-14,3,\n"}) {
    EXPECT_THAT(Read(text), IsBadInput("several symbols (A, B)"));
    EXPECT_EQ(Must(Read(text, {"data.symbol=a"})).close, std::vector<double>({1, 3}));
    EXPECT_THAT(Read(text, {"data.symbol=Z"}), IsBadInput("the file names A, B"));
  }
}

TEST(PriceFile, ATableOfClosesIsReadOnceItIsSaidToBeOne) {
  const std::string text =
      ",Date,MA,LOW,VIX,GONE\n0,2020-01-13,1,2,9,\n1,2020-01-14,3,,9,\n2,2020-01-15,4,5,9,\n";
  const Scratch scratch;
  const PriceFile file = Must(ReadPriceFile(
      scratch.Write("closes.csv", text), With({"data.columns=close=*", "features.columns=VIX"})));
  ASSERT_EQ(file.series.size(), 2);
  EXPECT_EQ(file.series[0].symbol, "MA");
  EXPECT_THAT(file.series[0].close, testing::ElementsAre(1, 3, 4));
  EXPECT_THAT(file.series[0].low, testing::Each(0));
  EXPECT_THAT(Must(Read(text, {"data.columns=close=*", "data.symbol=low"})).close,
              testing::ElementsAre(2, 5));
  EXPECT_THAT(Read(text), IsBadInput("close=*"));
}

TEST(PriceFile, ADamagedDateIsRefusedInTheFirstRowToo) {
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

TEST(PriceFile, OnlyColumnsWithoutNamesAreTakenByTheirPlaces) {
  const std::string rows = "\n2020-01-13,168,398,11,59\n2020-01-14,169,399,12,60\n";
  for (const char* names : {"Date,AAPL,MSFT,F,KO", "Date,ClosingPx,HighestPx,LowestPx,OpeningPx"}) {
    EXPECT_THAT(Read(names + rows), IsBadInput("data.columns=close=")) << names;
  }
  for (const char* names : {"", "0,1,2,3,4", "V1,V2,V3,V4,V5",
                            "column_1,column_2,column_3,column_4,column_5", "EURUSD,Daily,Bid"}) {
    EXPECT_THAT(Must(Read(names + rows)).close, testing::ElementsAre(59, 60)) << names;
  }
}

TEST(PriceFile, WrongDatesAreRefusedAndRowsOutOfOrderAreSorted) {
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

TEST(PriceFile, AnOpenThatNobodyTradedAtIsMissing) {
  EXPECT_THAT(
      Must(Read("Date,Open,High,Low,Close\n2020-01-13,2.96,30,29,29.5\n2020-01-14,296,30,29,29.5\n"
                "2020-01-15,30.1,30,29,29.5\n2020-01-16,29.6,3,2.9,29.5\n2020-01-17,29.6,,,29.5\n"))
          .open,
      testing::ElementsAre(0, 0, 30.1, 29.6, 29.6));
}

TEST(PriceFile, ReadsHoursMonthsAndFractionsOfADay) {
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

TEST(PriceFile, AnAdjustedCloseGoesByManyNames) {
  EXPECT_THAT(
      Must(Read("Date,Close,Last Adj Factor\n2020-01-13,100,1\n2020-01-14,50,1\n")).adjustment,
      testing::Each(1));
  for (const char* name :
       {"Adjusted Price", "AdjPrice", "Adjusted Closing Price", "Bereinigter Schlusskurs"}) {
    const std::string text =
        absl::StrCat("Date,Close,Adj Open,", name, "\n2020-01-13,100,7,25\n2020-01-14,25,7,25\n");
    EXPECT_THAT(Must(Read(text)).adjustment, testing::ElementsAre(1, 4)) << name;
  }
}

TEST(PriceFile, RefusalsNameTheLineAndTheCause) {
  const std::string clean = kClean;
  EXPECT_THAT(Read(""), IsBadInput("empty"));
  EXPECT_THAT(Read("2020-01-13,1\n2020-01-14\n2020-01-15\n"), IsBadInput("holds the close"));
  EXPECT_THAT(Read("Date,Close\n"), IsBadInput("a date and a number"));
  EXPECT_THAT(Read(clean + "\n2020-01-15,1,1,1,1O,1\n"), IsBadInput("line 5: the close \"1O\""));
  EXPECT_THAT(Read(clean + "2020-02-30,1,1,1,1,1\n"), IsBadInput("line 4"));
  EXPECT_THAT(Read(clean + "2020-01-15,1011,1030,1005,10"), IsBadInput("line 4 has 5 cells"));
  EXPECT_THAT(Read(clean + "2020-01-15,\"1,1,1,1,1\n2020-01-16,1,1,1,1,1\n"),
              IsBadInput("line 4 opens a quote"));
  EXPECT_THAT(Read("Date,Close\n2020-01-13,10,5\n2020-01-14,11,25\n"),
              IsBadInput("3 cells under 2"));
  EXPECT_THAT(Read("Date;Close\n2020-01-13;1.234\n"), IsBadInput("data.decimal"));
  EXPECT_THAT(Read("Date,Bid,Ask\n2020-01-13,1,2\n"), IsBadInput("data.columns=close="));
  EXPECT_EQ(Must(Read("Date,Bid,Ask\n2020-01-13,1,2\n", {"data.columns=close=ask"})).close[0], 2);
  EXPECT_THAT(Read(clean + std::string(2 * kMaxLineBytes, 'x')), IsBadInput("line 4 is longer"));
}

TEST(PriceFile, NeitherATickerNorADerivedColumnIsTakenForARole) {
  for (const char* text : {"Date,AAPL,C\n2020-01-13,1,2\n", "AAPL,C,Date\n1,2,2020-01-13\n",
                           "Date,AAPL,LOW\n2020-01-13,1,2\n"}) {
    EXPECT_THAT(Read(text), IsBadInput("data.columns=close=")) << text;
  }
  EXPECT_EQ(Must(Read("Date,Hour,Close\n2020-01-13 09:30,9,1\n")).time[0], At("2020-01-13T09:30"));
  EXPECT_EQ(Must(Read("Date,Close,Close_X\n2020-01-13,1,2\n")).close[0], 1);
}

TEST(PriceFile, OtherColumnsSettleADoubtfulDecimalMark) {
  EXPECT_EQ(Must(Read("Datum,Zuletzt,+/- %\n13.01.2020,\"1,234\",\"0,52%\"\n")).close[0], 1.234);
  EXPECT_EQ(Must(Read("Date;Price;Change %\n13.01.2020;1,234;0.52%\n")).close[0], 1234);
}

TEST(PriceFile, UsersColumnsFollowTheirRows) {
  const std::string text =
      "Date,SPX,Mine\n2020-01-17,5,True\n2020-01-16,4,1.5%\n2020-01-15,.,text\n2020-01-14,2,\n2020-"
      "01-13,1,0\n2020-01-13,9,-7\n";
  const Bars bars = Must(Read(text, {"features.columns=mine", "data.duplicates=last"}));
  EXPECT_THAT(bars.close, testing::ElementsAre(9, 2, 4, 5));
  EXPECT_THAT(bars.user_columns[0].values, testing::ElementsAre(-7, testing::IsNan(), 0.015, 1));
  EXPECT_THAT(Read(text + "2020-01-10,1,high\n", {"features.columns=Mine"}),
              IsBadInput("line 8: the Mine \"high\""));
  EXPECT_THAT(Read(text, {"features.columns=Yours"}),
              IsBadInput("the columns are Date, SPX, Mine"));
  EXPECT_THAT(Read("Date,Close,Adj Close\n2020-01-13,2,1\n", {"features.columns=Adj Close"}),
              IsBadInput("later dividend"));
  const std::string tickers =
      "Price,Close,Close,PE,PE,VIX\nTicker,A,B,A,B,\n2020-01-13,1,2,3,4,5\n";
  const Bars b = Must(Read(tickers, {"features.columns=PE,VIX", "data.symbol=B"}));
  EXPECT_EQ(b.user_columns[0].values[0], 4);
  EXPECT_EQ(b.user_columns[1].values[0], 5);
}

TEST(PriceFile, ALongFileIsTheSameInPieces) {
  // Longer than the sample that settles the layout, with breaks and wide letters to cut through.
  std::string csv = "Date,Note,Close\r\n";
  constexpr int kRows = 150'000;
  for (int row = kRows; row > 0; --row) {
    absl::StrAppend(&csv, FormatDateTime(row * kMinute), ",\"終値", row % 3 == 0 ? "\r\n" : "",
                    "終値終値終値終値\",", row, "\r\n");
  }
  const Bars bars = Must(Read(csv));
  ASSERT_EQ(bars.size(), kRows);
  for (int row = 0; row < kRows; ++row) {
    ASSERT_EQ(bars.time[row], (row + 1) * kMinute);
    ASSERT_EQ(bars.close[row], row + 1);
  }
  EXPECT_THAT(Read(csv + "2020-01-01,,\"1\r\n2020-01-02,,1"),
              IsBadInput("line 150002 opens a quote"));
  EXPECT_THAT(Read(csv + "\xff"), IsBadInput("data.encoding"));
}

TEST(PriceFile, LimitsAreRefused) {
  const Scratch scratch;
  fs::resize_file(scratch.Write("big.csv", kClean), kMaxFileBytes + 1);
  EXPECT_THAT(ReadBars(scratch / "big.csv", {}), IsBadInput("limit of 1024 MiB"));
  EXPECT_THAT(Read("2020-01-13,1" + std::string(kMaxColumns, ',')), IsBadInput("32768 columns"));
}

TEST(PriceFile, FaultsMatterOnlyWhereTheyAreUsed) {
  const std::string text =
      "Date,Close\n2020-01-13,-1\n2020-01-14,2\n2020-01-15,3\n2020-01-16,4\n2020-01-16,5\n";
  const Bars bars = Must(Read(text));
  EXPECT_OK(CheckFaults(bars, {1, 3}, 0));
  EXPECT_THAT(CheckFaults(bars, {1, 3}, 1), IsBadInput("line 2: a price is negative"));
  EXPECT_THAT(CheckFaults(bars, {1, 4}, 0), IsBadInput("data.duplicates"));
  EXPECT_EQ(Must(Read(text, {"data.duplicates=first"})).close.back(), 4);
  EXPECT_EQ(Must(Read(text, {"data.duplicates=last"})).close.back(), 5);
}

TEST(PriceFile, LineNumbersHoldAcrossParserBlocks) {
  const std::string csv =
      absl::StrReplaceAll(ToCsv(Synthesize({.bars = 20'000})), {{"\n", "\r\n"}});
  EXPECT_EQ(Must(Read(csv)).size(), 20'000);
  EXPECT_THAT(Read(csv + "2100-01-01,1,1,1,x,1,1,1\r\n"), IsBadInput("line 20002"));
}

TEST(Numbers, ThousandsMarksMustStandInTheirPlaces) {
  EXPECT_EQ(ParseNumber("1,23,456.5", Decimal::kPoint), 123456.5);
  EXPECT_EQ(ParseNumber("(1 234,5)", Decimal::kComma), -1234.5);
  for (const char* text : {"12,34", "0,123", "1234,567", "1.2.3", "inf", "1e999", "-", "$"}) {
    EXPECT_EQ(ParseNumber(text, Decimal::kPoint), std::nullopt) << text;
  }
}

TEST(Suspicions, FindASplitAndAGap) {
  Bars bars = WeekdayBars({100, 101, 50, 51});
  bars.time[3] += 4 * kWeek;
  EXPECT_THAT(AllSuspicions(bars),
              testing::ElementsAre("gaps longer than a holiday: 1, on 2020-02-06",
                                   "jumps that look like splits: 1, on 2020-01-08"));
}

TEST(Suspicions, FindAnOpenOutsideItsRange) {
  EXPECT_THAT(
      AllSuspicions(Must(
          Read("Date,Open,High,Low,Close\n2020-01-13,29,30,29,29.5\n2020-01-14,31,30,29,29.6\n"))),
      testing::ElementsAre("opens outside the bar's range: 1, on 2020-01-14"));
}

TEST(PriceFile, ReadsRealVendorsFiles) {
  SKIP_WITHOUT_VENDOR_DATA();
  const auto expected = nlohmann::json::parse(Contents(VendorData("formats/expected.json")));
  for (const auto& [name, facts] : expected.items()) {
    SCOPED_TRACE(name);
    const PriceFile file = Must(ReadPriceFile(
        VendorData("formats/" + name),
        With({facts["encoding"] == "gbk" ? "data.encoding=gbk" : "data.encoding=utf-8"})));
    EXPECT_EQ(file.series[0].faults.empty(), !facts.contains("refused"));
    if (facts.contains("refused")) continue;
    ASSERT_EQ(file.series.size(), facts["series"].size());
    for (const Bars& bars : file.series) {
      const auto& series = facts["series"][file.series.size() == 1 ? "" : bars.symbol];
      EXPECT_EQ(bars.size(), series["bars"]);
      EXPECT_EQ(FormatDateTime(bars.time.front()),
                series["first"].get<std::string>().substr(0, 19));
      EXPECT_EQ(FormatDateTime(bars.time.back()), series["last"].get<std::string>().substr(0, 19));
      EXPECT_EQ(bars.close.front(), series["first_close"]);
      EXPECT_EQ(bars.close.back(), series["last_close"]);
    }
  }
}

}  // namespace
}  // namespace apex
