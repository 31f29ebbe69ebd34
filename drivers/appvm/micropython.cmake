# The app VMs are a second MicroPython, so they have a build of their own, with ESP-IDF's compiler.
set(APPVM_OBJECT ${CMAKE_BINARY_DIR}/appvm/vms.o)
file(GLOB_RECURSE APPVM_SOURCES ${CMAKE_CURRENT_LIST_DIR}/interpreter/*)
string(REGEX REPLACE "gcc$" "" APPVM_TOOL_PREFIX ${CMAKE_C_COMPILER})

add_custom_command(
    OUTPUT ${APPVM_OBJECT}
    COMMAND ${CMAKE_COMMAND} -E env --unset=MAKEFLAGS
        make -j4 -f ${CMAKE_CURRENT_LIST_DIR}/interpreter/Makefile
        MPY_DIR=${MICROPY_DIR} BUILD=${CMAKE_BINARY_DIR}/appvm CROSS_COMPILE=${APPVM_TOOL_PREFIX}
        "TARGET_FLAGS=-march=rv32imafc_zicsr_zifencei -mabi=ilp32f"
    DEPENDS ${APPVM_SOURCES} ${CMAKE_CURRENT_LIST_DIR}/core/link.h
    VERBATIM
)
add_custom_target(appvm_vms DEPENDS ${APPVM_OBJECT})

tabclaw_driver(appvm REQUIRES esp_timer)
add_dependencies(usermod appvm_vms)
target_link_libraries(usermod INTERFACE ${APPVM_OBJECT})
