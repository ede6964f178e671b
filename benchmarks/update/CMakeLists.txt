# Builds the update's benchmark against LibTorch alone, for a GPU machine that has only PyTorch:
#
#   cmake -S benchmarks/update -B build-update \
#     -DCMAKE_PREFIX_PATH="$(python3 -c 'import torch; print(torch.__path__[0])')"
#   cmake --build build-update && build-update/update cuda
cmake_minimum_required(VERSION 3.20)
project(apex-update LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_BUILD_TYPE Release)

set(root ${PROJECT_SOURCE_DIR}/../..)
include(${root}/cmake/aten.cmake)
add_executable(update main.cc ${root}/learner/update/dqn_update.cc
  ${root}/learner/update/gradient_step.cc ${root}/learner/update/step_graph.cc
  ${root}/learner/update/torch_backend.cc ${root}/model/network_shape.cc)
target_include_directories(update PRIVATE ${root})
target_compile_definitions(update PRIVATE APEX_LIBTORCH_ONLY)
target_link_libraries(update PRIVATE aten aten_cuda)
