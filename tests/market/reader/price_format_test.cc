#include <arrow/api.h>
#include <arrow/io/file.h>
#include <parquet/arrow/writer.h>

#include "absl/strings/str_replace.h"
#include "market/reader/sheet.h"
#include "tests/market/price_text.h"
#include "tests/support/process.h"

namespace apex {
namespace {

TEST(PriceFormat, ReadsGzipAndRefusesOneThatIsCutShort) {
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

TEST(PriceFormat, ReadsParquetOnTheClockOfItsZone) {
  for (const char* zone : {"", "UTC"})
    ExpectClean(Must(ReadAsParquet("2020-01-13", "2020-01-14", zone)), zone);
  ExpectClean(Must(ReadAsParquet("2020-01-13T03:30", "2020-01-14T03:30", "-03:30")), "offset");
  EXPECT_THAT(ReadAsParquet("2020-01-13", "2020-01-14", "Mars/Olympus"),
              IsBadInput("zone Mars/Olympus"));
  if (!fs::exists("/usr/share/zoneinfo/Europe/Berlin")) GTEST_SKIP() << "needs tzdata";
  EXPECT_THAT(Must(ReadAsParquet("2020-03-26T23", "2020-03-29T22:05:07", "Europe/Berlin")).time,
              testing::ElementsAre(At("2020-03-27"), At("2020-03-30T00:05:07")));
}

TEST(PriceFormat, DecodesByMarkOrSetting) {
  std::string wide = "\xff\xfe";
  for (const char c : std::string(kClean)) wide += {c, '\0'};
  ExpectClean(Must(Read(wide)), "UTF-16");
  const std::string latin = absl::StrReplaceAll(kClean, {{"Open",
                                                          "Er\xf6"
                                                          "ffnung"}});
  EXPECT_THAT(Read(latin), IsBadInput("data.encoding"));
  ExpectClean(Must(Read(latin, {"data.encoding=windows-1252"})), "Windows-1252");
}

TEST(PriceFormat, ALongFileIsTheSameInPieces) {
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

TEST(PriceFormat, LimitsAreRefused) {
  const Scratch scratch;
  fs::resize_file(scratch.Write("big.csv", kClean), kMaxFileBytes + 1);
  EXPECT_THAT(ReadBars(scratch / "big.csv", {}), IsBadInput("limit of 1024 MiB"));
  EXPECT_THAT(Read("2020-01-13,1" + std::string(kMaxColumns, ',')), IsBadInput("32768 columns"));
}

TEST(PriceFormat, LineNumbersHoldAcrossParserBlocks) {
  const std::string csv =
      absl::StrReplaceAll(ToCsv(Synthesize({.bars = 20'000})), {{"\n", "\r\n"}});
  EXPECT_EQ(Must(Read(csv)).size(), 20'000);
  EXPECT_THAT(Read(csv + "2100-01-01,1,1,1,x,1,1,1\r\n"), IsBadInput("line 20002"));
}

}  // namespace
}  // namespace apex
