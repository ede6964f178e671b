find_library(TA_LIBRARY ta-lib REQUIRED)

find_package(libzip CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)

apex_library(apex_market
  SOURCES *.cc
  PUBLIC apex_common
  PRIVATE Arrow::arrow_shared Parquet::parquet_shared ICU::uc ${TA_LIBRARY}
          libzip::zip pugixml::pugixml nlohmann_json::nlohmann_json)
