set(out ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${out})
foreach(name model parameters replay)
  set(files ${out}/proto/${name}.pb.cc ${out}/proto/${name}.grpc.pb.cc)
  add_custom_command(
    OUTPUT ${files} ${out}/proto/${name}.pb.h ${out}/proto/${name}.grpc.pb.h
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out ${out} --grpc_out ${out}
            --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> proto/${name}.proto
    DEPENDS ${name}.proto)
  list(APPEND sources ${files})
endforeach()
add_custom_target(generated_protocol DEPENDS ${sources})
add_dependencies(generated generated_protocol)

list(FILTER sources EXCLUDE REGEX "model\\.grpc")
apex_library(apex_proto SOURCES ${sources} PUBLIC protobuf::libprotobuf gRPC::grpc++)
add_dependencies(apex_proto generated_protocol)
target_include_directories(apex_proto SYSTEM PUBLIC ${out})
target_compile_options(apex_proto PRIVATE -w -O1)
