find_package(ONNX CONFIG REQUIRED)
find_library(DNNL_LIBRARY dnnl REQUIRED)
apex_library(apex_model
  SOURCES dueling_network.cc ensemble.cc model_file.cc network_shape.cc onnx_export.cc product.cc
          q_function.cc
  PUBLIC apex_market aten
  PRIVATE ONNX::onnx_proto ${DNNL_LIBRARY})
