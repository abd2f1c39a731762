# CANN's CMake functions for operator projects, for the ASC package of `ascendc-lab env`.
#
# `ascendc-lab op build` finds the sources in op_host/ and op_kernel/ itself, so the functions that
# only list files have nothing to add.

function(npu_op_package vendor)
    cmake_parse_arguments(PACKAGE "" "TYPE;INSTALL_PATH" "CONFIG" ${ARGN})
    if(NOT PACKAGE_TYPE STREQUAL "RUN")
        message(FATAL_ERROR "The emulator builds packages of TYPE RUN, not ${PACKAGE_TYPE}.")
    endif()
    if(NOT PACKAGE_INSTALL_PATH)
        set(PACKAGE_INSTALL_PATH ${CMAKE_BINARY_DIR})
    endif()
    if(NOT ASCENDC_LAB_COMMAND)
        set(ASCENDC_LAB_COMMAND ascendc-lab)
    endif()
    add_custom_target(${vendor}_package ALL
        COMMAND ${ASCENDC_LAB_COMMAND} op build ${CMAKE_CURRENT_SOURCE_DIR} --backend emulator
                --out ${PACKAGE_INSTALL_PATH} --vendor ${vendor}
        VERBATIM)
    foreach(step binary package)
        if(NOT TARGET ${step})
            add_custom_target(${step})
        endif()
        add_dependencies(${step} ${vendor}_package)
    endforeach()
endfunction()

set(ASCEND_AUTOGEN_PATH ${CMAKE_BINARY_DIR}/autogen CACHE PATH "Where CANN puts generated code")

foreach(listing code_gen library device_tiling_library kernel_sources kernel_library package_add)
    function(npu_op_${listing})
    endfunction()
endforeach()

function(npu_op_kernel_options)
    message(FATAL_ERROR "npu_op_kernel_options is not emulated. Put the macros in the source.")
endfunction()
