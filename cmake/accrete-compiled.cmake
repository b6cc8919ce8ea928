# accrete::compiled adds one source to the target that links it, so the heavy parts get exactly that
# target's flags. Units that differ in -march or OpenMP would disagree on the library's layouts.
function(accrete_add_compiled source)
  if(TARGET accrete::compiled)
    return()
  endif()
  add_library(accrete::compiled INTERFACE IMPORTED GLOBAL)
  target_link_libraries(accrete::compiled INTERFACE accrete::accrete)
  target_sources(accrete::compiled INTERFACE ${source})
  target_compile_definitions(accrete::compiled INTERFACE ACCRETE_COMPILED)
  # What is left is mostly parsing. A target declines this with DISABLE_PRECOMPILE_HEADERS.
  target_precompile_headers(accrete::compiled INTERFACE
                            "$<$<COMPILE_LANGUAGE:CXX>:<accrete/accrete.hpp$<ANGLE-R>>")
endfunction()
