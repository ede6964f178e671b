find_package(absl CONFIG REQUIRED)
find_package(Protobuf CONFIG REQUIRED)
find_package(gRPC CONFIG REQUIRED)
find_package(Arrow CONFIG REQUIRED)
find_package(Parquet CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(indicators CONFIG REQUIRED)

include(${CMAKE_CURRENT_LIST_DIR}/aten.cmake)

# Header-only, so that it can report errors without exceptions.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
add_library(toml INTERFACE IMPORTED)
target_include_directories(toml INTERFACE ${TOML_INCLUDE_DIR})
target_compile_definitions(toml INTERFACE TOML_EXCEPTIONS=0)
