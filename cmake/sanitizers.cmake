# For the fuzzers always, and for everything with APEX_SANITIZE.
set(SANITIZERS
  -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -g1
  -D_GLIBCXX_ASSERTIONS
  # GCC cannot compile Abseil's tables with UBSan's null checks; AddressSanitizer sees null pointers.
  -fno-sanitize=null,nonnull-attribute,returns-nonnull-attribute
  # Keeps Abseil's tables laid out as in its installed library.
  -DNDEBUG_SANITIZER
  # Sanitizers make GCC warn falsely, and the ordinary build has warned already.
  -w)

option(APEX_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(APEX_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-Og -DNDEBUG")
  add_compile_options(${SANITIZERS})
  add_link_options(${SANITIZERS})
endif()

option(APEX_RACES "Build with ThreadSanitizer" OFF)
if(APEX_RACES)
  set(CMAKE_CXX_FLAGS_RELEASE "-Og -g1 -DNDEBUG")
  add_compile_options(-fsanitize=thread -DNDEBUG_SANITIZER -w)
  add_link_options(-fsanitize=thread -rdynamic)
  add_library(mutex_marks OBJECT ${PROJECT_SOURCE_DIR}/tests/races/mutex_marks.cc)
  target_link_libraries(mutex_marks PUBLIC absl::synchronization ${CMAKE_DL_LIBS})
  set(APEX_PROGRAM_EXTRAS mutex_marks)
endif()
