tabclaw_driver(display REQUIRES esp_lcd espressif__esp_lcd_ili9881c espressif__esp_lcd_st7123)

# Only the panels' tables are taken from the support package. Its functions would reset the expanders.
idf_component_get_property(support_package espressif__m5stack_tab5_noglib COMPONENT_DIR)
target_include_directories(tabclaw_display INTERFACE ${support_package}/priv_include)
