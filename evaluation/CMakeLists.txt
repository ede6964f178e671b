find_package(inja CONFIG REQUIRED)
set(APEX_PLOTLY ${PROJECT_BINARY_DIR}/assets/plotly.min.js CACHE FILEPATH "The report's chart library")
cmake_path(GET APEX_PLOTLY PARENT_PATH plotly_folder)
set(page ${CMAKE_CURRENT_SOURCE_DIR}/report/pages)
file(GLOB page_files CONFIGURE_DEPENDS ${page}/*)

# Not a source of the library, because ccache cannot see the files that it takes in.
add_custom_command(OUTPUT assets.o
  COMMAND ${CMAKE_CXX_COMPILER} -c ${page}/assets.S -Wa,-I${page},-I${plotly_folder} -o assets.o
  DEPENDS ${page_files} ${APEX_PLOTLY}
  VERBATIM)

apex_library(apex_evaluation
  SOURCES *.cc GENERATED assets.o
  PUBLIC apex_model nlohmann_json::nlohmann_json
  PRIVATE pantor::inja)
