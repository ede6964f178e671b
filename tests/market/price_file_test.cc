#include "market/price_file.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_replace.h"
#include "market/reader/sheet.h"
#include "tests/market/price_text.h"

namespace apex {
namespace {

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
