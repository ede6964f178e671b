apex_library(apex_market
  SOURCES account.cc bars.cc course.cc feature_table.cc features.cc market.cc opens.cc plan.cc
          simulator.cc suspicions.cc synth.cc trading_days.cc walks.cc
          reader/column_names.cc reader/layout.cc reader/number_text.cc reader/price_file.cc
          reader/sheet.cc reader/sheet_parquet.cc reader/sheet_text.cc reader/time_column.cc
          reader/time_text.cc
          plan_message.cc universe.cc
  PUBLIC apex_common
  PRIVATE Arrow::arrow_shared Parquet::parquet_shared ICU::uc)
