#include "tests/market/price_text.h"

namespace apex {
namespace {

TEST(PriceColumns, SeveralSymbolsNeedAChoice) {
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

TEST(PriceColumns, ATableOfClosesIsReadOnceItIsSaidToBeOne) {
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

TEST(PriceColumns, OnlyColumnsWithoutNamesAreTakenByTheirPlaces) {
  const std::string rows = "\n2020-01-13,168,398,11,59\n2020-01-14,169,399,12,60\n";
  for (const char* names : {"Date,AAPL,MSFT,F,KO", "Date,ClosingPx,HighestPx,LowestPx,OpeningPx"}) {
    EXPECT_THAT(Read(names + rows), IsBadInput("data.columns=close=")) << names;
  }
  for (const char* names : {"", "0,1,2,3,4", "V1,V2,V3,V4,V5",
                            "column_1,column_2,column_3,column_4,column_5", "EURUSD,Daily,Bid"}) {
    EXPECT_THAT(Must(Read(names + rows)).close, testing::ElementsAre(59, 60)) << names;
  }
}

TEST(PriceColumns, AnAdjustedCloseGoesByManyNames) {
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

TEST(PriceColumns, NeitherATickerNorADerivedColumnIsTakenForARole) {
  for (const char* text : {"Date,AAPL,C\n2020-01-13,1,2\n", "AAPL,C,Date\n1,2,2020-01-13\n",
                           "Date,AAPL,LOW\n2020-01-13,1,2\n"}) {
    EXPECT_THAT(Read(text), IsBadInput("data.columns=close=")) << text;
  }
  EXPECT_EQ(Must(Read("Date,Hour,Close\n2020-01-13 09:30,9,1\n")).time[0], At("2020-01-13T09:30"));
  EXPECT_EQ(Must(Read("Date,Close,Close_X\n2020-01-13,1,2\n")).close[0], 1);
}

TEST(PriceColumns, UsersColumnsFollowTheirRows) {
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

}  // namespace
}  // namespace apex
