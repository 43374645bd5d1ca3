# Builds a CMake project with PAT, while CMake goes on seeing the plain compilers:
#   cmake -DCMAKE_PROJECT_INCLUDE=$PAT_ROOT/share/pat/launcher.cmake ...
include_guard(GLOBAL)

find_program(PAT_FC_PROGRAM pat_fc HINTS "${CMAKE_CURRENT_LIST_DIR}/../../bin")
find_program(PAT_CC_PROGRAM pat_cc HINTS "${CMAKE_CURRENT_LIST_DIR}/../../bin")
if(NOT PAT_FC_PROGRAM OR NOT PAT_CC_PROGRAM)
  message(FATAL_ERROR "pat_fc and pat_cc are not on the PATH; source PAT's env.sh")
endif()
set(CMAKE_Fortran_COMPILER_LAUNCHER "${PAT_FC_PROGRAM}")
set(CMAKE_C_COMPILER_LAUNCHER "${PAT_CC_PROGRAM}")

# A compiler launcher sees no link line.
execute_process(COMMAND "${PAT_FC_PROGRAM}" --pat --libs OUTPUT_VARIABLE pat_libs OUTPUT_STRIP_TRAILING_WHITESPACE)
add_link_options("SHELL:${pat_libs}")
