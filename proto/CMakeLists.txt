set(out ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${out})
set(services lead parameters replay)
foreach(name checkpoint ending model plan ${services})
  set(files ${out}/proto/${name}.pb.cc)
  set(grpc)
  if(name IN_LIST services)
    list(APPEND files ${out}/proto/${name}.grpc.pb.cc)
    set(grpc --grpc_out ${out} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
  endif()
  list(TRANSFORM files REPLACE "\\.cc$" ".h" OUTPUT_VARIABLE headers)
  add_custom_command(
    OUTPUT ${files} ${headers}
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out ${out} ${grpc} proto/${name}.proto
    DEPENDS ${name}.proto)
  list(APPEND sources ${files})
endforeach()
add_custom_target(generated_protocol DEPENDS ${sources})
add_dependencies(generated generated_protocol)

apex_library(apex_proto SOURCES ${sources} PUBLIC protobuf::libprotobuf gRPC::grpc++)
add_dependencies(apex_proto generated_protocol)
target_include_directories(apex_proto SYSTEM PUBLIC ${out})
target_compile_options(apex_proto PRIVATE -w -O1)
