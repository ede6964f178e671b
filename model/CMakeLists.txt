find_package(ONNX CONFIG REQUIRED)
find_package(OpenMP REQUIRED)
find_library(DNNL_LIBRARY dnnl REQUIRED)
apex_library(apex_model
  SOURCES *.cc
  PUBLIC apex_market
  PRIVATE ONNX::onnx_proto OpenMP::OpenMP_CXX ${DNNL_LIBRARY})
