# The target `fuzz` builds each libFuzzer entry and runs it for a while. It needs Clang.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

set(ACCRETE_FUZZ_SECONDS 10 CACHE STRING "How long the target fuzz runs each fuzzer")
add_custom_target(fuzz)

# What a run finds stays in the build folder, for the next run to start from.
function(accrete_fuzzer name seeds)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  accrete_executable(fuzz_${name} SOURCES ${name}.cpp LINK ${ARGN})
  target_compile_options(fuzz_${name} PRIVATE ${sanitizers} -O1 -gline-tables-only -UNDEBUG)
  target_compile_definitions(fuzz_${name} PRIVATE ACCRETE_NO_DISPATCH) # a third of the kernels
  target_link_options(fuzz_${name} PRIVATE ${sanitizers})
  set_target_properties(fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}_corpus)
  add_custom_target(run_fuzz_${name} VERBATIM
    COMMAND fuzz_${name} -seed=1 -max_total_time=${ACCRETE_FUZZ_SECONDS} -verbosity=0
            -print_funcs=0 -print_final_stats=1 ${name}_corpus ${seeds})
  add_dependencies(fuzz run_fuzz_${name})
endfunction()

accrete_fuzzer(table ${CMAKE_CURRENT_SOURCE_DIR}/tables FastFloat::fast_float)
accrete_fuzzer(model ${PROJECT_SOURCE_DIR}/tests/io/golden nlohmann_json::nlohmann_json)
