tabclaw_driver(font)
target_sources(tabclaw_font INTERFACE ${CMAKE_CURRENT_LIST_DIR}/lvgl_font.c)
