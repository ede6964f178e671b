find_library(TA_LIBRARY ta-lib REQUIRED)

apex_library(apex_market
  SOURCES account.cc bars.cc course.cc feature_table.cc features.cc groups.cc market.cc
          plan.cc simulator.cc synth.cc trading_days.cc walks.cc
          checks/opens.cc checks/price_step.cc checks/suspicions.cc checks/untradable.cc
          features/activity.cc features/calendar.cc features/indicators.cc features/leaks.cc
          features/rank_agreement.cc features/series.cc features/ta_function.cc
          features/user_columns.cc
          reader/column_contents.cc reader/column_names.cc reader/decoder.cc reader/filled_bars.cc
          reader/header.cc reader/layout.cc reader/number_text.cc reader/price_file.cc
          reader/row_order.cc reader/series_reader.cc reader/sheet.cc reader/sheet_parquet.cc
          reader/sheet_text.cc reader/text_rows.cc reader/tickers.cc reader/time_column.cc
          reader/time_text.cc reader/wrong_times.cc
          plan_message.cc universe.cc
  PUBLIC apex_common
  PRIVATE Arrow::arrow_shared Parquet::parquet_shared ICU::uc absl::absl_check ${TA_LIBRARY})
