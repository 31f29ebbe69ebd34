tabclaw_driver(wake)
target_sources(tabclaw_wake INTERFACE ${CMAKE_CURRENT_LIST_DIR}/detector.c)
target_include_directories(tabclaw_wake INTERFACE ${CMAKE_BINARY_DIR}/../generated)
