# The C user-modules: LVGL's binding, and every folder of drivers/ that has a micropython.cmake.
set(TABCLAW_DRIVERS $ENV{TABCLAW_DIR}/drivers)

# Of lvgl_micropython only this module is used. Its builder would patch MicroPython.
set(ENV{GEN_SCRIPT} python)
set(ENV{LV_PORT} esp32)
set(ENV{SECOND_BUILD} 0)
# -iquote puts our lv_conf.h ahead of the binding's, wherever it stands among the flags.
set(ENV{LV_CFLAGS} "-DMICROPY_COLOR_DEPTH=16 -iquote$ENV{TABCLAW_DIR}/boards/tab5/lvgl")
# Its generator reads a header that the builder would write, and appends to its own last output.
set(lvgl $ENV{LVGL_MICROPYTHON_DIR}/lib/lvgl)
file(WRITE $ENV{LVGL_MICROPYTHON_DIR}/build/lvgl_header.h
    "#include \"${lvgl}/lvgl.h\"\n#include \"${lvgl}/src/lvgl_private.h\"\n")
file(REMOVE ${CMAKE_BINARY_DIR}/lv_mp.pp)
include($ENV{LVGL_MICROPYTHON_DIR}/ext_mod/lvgl/micropython.cmake)

# Makes the library tabclaw_NAME. main/CMakeLists.txt reads what follows REQUIRES.
function(tabclaw_driver name)
    set(folder ${TABCLAW_DRIVERS}/${name})
    file(GLOB sources ${folder}/binding.c ${folder}/esp.c ${folder}/core/*.c)
    add_library(tabclaw_${name} INTERFACE)
    target_sources(tabclaw_${name} INTERFACE ${sources})
    target_include_directories(tabclaw_${name} INTERFACE ${TABCLAW_DRIVERS})
    target_link_libraries(usermod INTERFACE tabclaw_${name})
endfunction()

file(GLOB driver_files ${TABCLAW_DRIVERS}/*/micropython.cmake)
foreach(driver_file ${driver_files})
    include(${driver_file})
endforeach()
