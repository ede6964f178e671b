set(out ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${out})
set(services coordinator parameters replay)
foreach(name checkpoint ending model plan ${services})
  set(files ${out}/proto/${name}.pb.cc)
  list(APPEND messages ${files})
  set(grpc)
  if(name IN_LIST services)
    list(APPEND files ${out}/proto/${name}.grpc.pb.cc)
    list(APPEND stubs ${out}/proto/${name}.grpc.pb.cc)
    set(grpc --grpc_out ${out} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
  endif()
  list(TRANSFORM files REPLACE "\\.cc$" ".h" OUTPUT_VARIABLE headers)
  add_custom_command(
    OUTPUT ${files} ${headers}
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out ${out} ${grpc} proto/${name}.proto
    DEPENDS ${name}.proto)
endforeach()
add_custom_target(generated_protocol DEPENDS ${messages} ${stubs})
add_dependencies(generated generated_protocol)

# The stubs are a library of their own, so that markets and models link no gRPC.
apex_library(apex_proto SOURCES *.cc GENERATED ${messages} PUBLIC protobuf::libprotobuf)
apex_library(apex_services SOURCES *.cc GENERATED ${stubs} PUBLIC apex_proto gRPC::grpc++)
add_dependencies(apex_proto generated_protocol)
target_include_directories(apex_proto SYSTEM PUBLIC ${out})
foreach(library apex_proto apex_services)
  target_compile_options(${library} PRIVATE -w -O1)
endforeach()
