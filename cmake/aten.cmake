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

# Empty, unless LibTorch is a CUDA build.
add_library(aten_cuda INTERFACE IMPORTED)
find_library(TORCH_CUDA_LIBRARY torch_cuda)
if(TORCH_CUDA_LIBRARY)
  find_package(CUDAToolkit REQUIRED)
  find_library(C10_CUDA_LIBRARY c10_cuda REQUIRED)
  target_link_libraries(aten_cuda INTERFACE ${TORCH_CUDA_LIBRARY} ${C10_CUDA_LIBRARY} CUDA::cudart)
  target_compile_definitions(aten_cuda INTERFACE APEX_CUDA)
endif()
