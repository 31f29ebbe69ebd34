# MicroPython's ESP32 port, as the main component.
set(MICROPY_DIR $ENV{TAB5_MICROPYTHON_DIR})

# User modules are not read while ESP-IDF gathers requirements, so theirs are picked out here.
file(GLOB driver_files $ENV{TABCLAW_DIR}/drivers/*/micropython.cmake)
foreach(driver_file ${driver_files})
    file(READ ${driver_file} text)
    if(text MATCHES "tabclaw_driver\\([^)]*REQUIRES([^)]*)\\)")
        separate_arguments(components UNIX_COMMAND "${CMAKE_MATCH_1}")
        list(APPEND IDF_COMPONENTS ${components})
    endif()
endforeach()

include(${MICROPY_DIR}/ports/esp32/esp32_common.cmake)

# An idle wait that sleeps. --undefined keeps the file in, wherever lwIP stands in the link.
if(NOT CMAKE_BUILD_EARLY_EXPANSION) # There is no target while ESP-IDF gathers requirements.
    target_sources(${COMPONENT_LIB} PRIVATE ${CMAKE_CURRENT_LIST_DIR}/wait.c)
    target_link_options(${COMPONENT_LIB} PUBLIC
        -Wl,--undefined=__wrap_mp_event_wait_ms
        -Wl,--wrap=mp_event_wait_ms
        -Wl,--wrap=netconn_new_with_proto_and_callback)
endif()

# A quick search for free heap, and a quick json.dumps.
if(NOT CMAKE_BUILD_EARLY_EXPANSION)
    target_sources(${COMPONENT_LIB} PRIVATE ${CMAKE_CURRENT_LIST_DIR}/heap.c ${CMAKE_CURRENT_LIST_DIR}/json.c)
    target_link_options(${COMPONENT_LIB} PUBLIC
        -Wl,--undefined=__wrap_gc_alloc
        -Wl,--wrap=gc_alloc
        -Wl,--wrap=gc_realloc
        -Wl,--wrap=gc_free
        -Wl,--wrap=gc_collect_end
        -Wl,--wrap=gc_info
        -Wl,--undefined=__wrap_mp_str_print_json
        -Wl,--wrap=mp_str_print_json
        -Wl,--wrap=vstr_add_byte
        -Wl,--wrap=vstr_init_print)
endif()

# Names on the card in UTF-8. Options follow definitions, so these replace the port's FFCONF_H.
if(NOT CMAKE_BUILD_EARLY_EXPANSION)
    target_sources(${COMPONENT_LIB} PRIVATE ${CMAKE_CURRENT_LIST_DIR}/fat.c)
    target_compile_options(${COMPONENT_LIB} PRIVATE
        -UFFCONF_H "-DFFCONF_H=\"${CMAKE_CURRENT_LIST_DIR}/fat.h\"")
    target_link_options(${COMPONENT_LIB} PUBLIC
        -Wl,--undefined=__wrap_ff_uni2oem
        -Wl,--wrap=ff_uni2oem)
endif()

# Frozen strings and bytecode are read by the byte, so they need no padding to whole words.
set_source_files_properties(${CMAKE_BINARY_DIR}/frozen_content.c
    PROPERTIES COMPILE_OPTIONS -malign-data=natural)
