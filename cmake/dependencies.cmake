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

# Only ATen is used. Naming its libraries spares the CUDA toolkit that Torch's own package asks for.
find_library(TORCH_LIBRARY torch REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(C10_LIBRARY c10 REQUIRED)
find_path(ATEN_INCLUDE_DIR ATen/ATen.h REQUIRED)
add_library(aten INTERFACE IMPORTED)
target_include_directories(aten INTERFACE ${ATEN_INCLUDE_DIR})
# Nothing calls libtorch itself, but in a CUDA build it is what loads the CUDA kernels.
target_link_libraries(aten INTERFACE ${TORCH_CPU_LIBRARY} ${C10_LIBRARY}
  "-Wl,--push-state,--no-as-needed,${TORCH_LIBRARY},--pop-state")

# Header-only, so that it can report errors without exceptions.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
add_library(toml INTERFACE IMPORTED)
target_include_directories(toml INTERFACE ${TOML_INCLUDE_DIR})
target_compile_definitions(toml INTERFACE TOML_EXCEPTIONS=0)
