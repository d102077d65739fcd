# The CMake package. It defines the targets rankwise::rankwise and rankwise::cuda, the second where
# that library is installed and the CUDA Toolkit is found, and the function rankwise_add_library.
cmake_policy(VERSION 3.18...3.25)

function(_rankwise_import target archive)
  get_filename_component(prefix "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../.." ABSOLUTE)
  if(TARGET ${target} OR NOT EXISTS "${prefix}/lib/${archive}")
    return()
  endif()
  file(STRINGS "${prefix}/share/rankwise/link.flags" flags)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  add_library(${target} STATIC IMPORTED)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION "${prefix}/lib/${archive}"
    INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include")
  target_link_libraries(${target} INTERFACE ${flags} ${ARGN})
endfunction()

_rankwise_import(rankwise::rankwise librankwise.a)
if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/../../librankwise_cuda.a")
  find_package(CUDAToolkit QUIET)
  if(CUDAToolkit_FOUND)
    _rankwise_import(rankwise::cuda librankwise_cuda.a CUDA::cudart_static stdc++)
  endif()
endif()

function(_rankwise_run)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE said ERROR_VARIABLE said)
  if(NOT status EQUAL 0)
    message(NOTICE "${said}")
    message(FATAL_ERROR "rankwise_add_library failed")
  endif()
endfunction()

function(_rankwise_quote result word)
  string(REPLACE "'" "'\\''" word "${word}")
  set(${result} "'${word}'" PARENT_SCOPE)
endfunction()

# Has the library in `directory` built with the project's compilers.
function(_rankwise_configure directory for_cuda)
  set(settings "CFLAGS=${CMAKE_C_FLAGS}")
  set(targets configure)
  if(CMAKE_C_COMPILER)
    _rankwise_quote(compiler "${CMAKE_C_COMPILER}")
    list(APPEND settings "CC=${compiler}")
  endif()
  if(for_cuda)
    _rankwise_quote(compiler "${CUDAToolkit_NVCC_EXECUTABLE}")
    string(REGEX MATCHALL "[0-9]+[af]?" architectures "${CMAKE_CUDA_ARCHITECTURES}")
    list(JOIN architectures " " architectures)
    list(APPEND settings "NVCC=${compiler}" "CUDA_ARCHITECTURES=${architectures}")
    list(APPEND targets configure-cuda)
  endif()
  _rankwise_run("${CMAKE_COMMAND}" -E env ${settings} "${RANKWISE_NINJA}" -C "${directory}" ${targets})
endfunction()

# rankwise_add_library(TARGET SPEC [CUDA]): a target to link, with the spec's ops and their header.
function(rankwise_add_library target spec)
  cmake_parse_arguments(PARSE_ARGV 2 asked CUDA "" "")
  if(DEFINED asked_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "rankwise_add_library takes one spec, which may import others")
  elseif(asked_CUDA AND NOT TARGET rankwise::cuda)
    message(FATAL_ERROR "CUDA needs the CUDA Toolkit, and Rankwise installed after `ninja cuda`")
  endif()
  find_program(RANKWISE_NINJA NAMES ninja ninja-build REQUIRED)
  get_filename_component(spec "${spec}" ABSOLUTE)
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/${target}.rankwise")
  _rankwise_run("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../bin/rankwise-gen" "${spec}"
    -o "${directory}")
  _rankwise_configure("${directory}" ${asked_CUDA})

  # The spec chooses the names of the files.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${directory}/build.ninja")
  file(STRINGS "${directory}/build.ninja" name REGEX "^name = ")
  string(REPLACE "name = " "" name "${name}")
  set(archive lib${name}.a)
  set(runtime rankwise::rankwise)
  if(asked_CUDA)
    set(archive lib${name}_cuda.a)
    set(runtime rankwise::cuda)
  endif()

  # Ninja knows what the spec imports, so every build asks it.
  add_custom_target(${target}_kernels ALL
    COMMAND "${RANKWISE_NINJA}" -C "${directory}" ${archive}
    BYPRODUCTS "${directory}/${archive}" "${directory}/${name}_ops.h"
    USES_TERMINAL VERBATIM)
  add_library(${target} STATIC IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${directory}/${archive}")
  add_dependencies(${target} ${target}_kernels)
  target_include_directories(${target} INTERFACE "${directory}")
  target_link_libraries(${target} INTERFACE ${runtime})
endfunction()
