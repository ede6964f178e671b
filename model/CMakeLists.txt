find_package(ONNX CONFIG REQUIRED)
find_package(OpenMP REQUIRED)
find_library(DNNL_LIBRARY dnnl REQUIRED)
apex_library(apex_model
  SOURCES cpu_product.cc ensemble.cc model_file.cc network_shape.cc onnx_export.cc q_function.cc
  PUBLIC apex_market
  PRIVATE ONNX::onnx_proto OpenMP::OpenMP_CXX ${DNNL_LIBRARY})
