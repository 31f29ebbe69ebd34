dependencies:
  idf: ">=5.5.3,<5.6.0"

  # What MicroPython's own main component asks for, less TinyUSB.
  espressif/mdns: "==1.3.2"
  espressif/esp_hosted: "==2.7.0"
  espressif/esp_wifi_remote: "==0.15.2"

  # For the panels' start-up tables alone.
  espressif/m5stack_tab5_noglib: "==1.3.3"

  espressif/esp_lcd_ili9881c: "==1.1.0"
  espressif/esp_lcd_st7123: "==1.0.2"
  espressif/bmi270: "==1.1.0"
  espressif/esp_video: "==2.6.0" # The support package asks for 2.6.

  # Pulled in by esp_wifi_remote. These are the versions that MicroPython locks.
  espressif/eppp_link: "==1.1.5"
  espressif/esp_serial_slave_link: "==1.1.2"

  # Pulled in by esp_video.
  espressif/cmake_utilities: "==0.5.3"
  espressif/esp_cam_sensor: "==2.7.0"
  espressif/esp_h264: "==1.4.1"
  espressif/esp_ipa: "==2.5.0"
  espressif/esp_sccb_intf: "==1.0.0"
  espressif/usb_host_uvc: "==2.6.0"

  # Pulled in by the support package and bmi270, and never called.
  espressif/esp_codec_dev: "==1.5.11"
  espressif/esp_io_expander: "==1.2.1"
  espressif/esp_io_expander_pi4ioe5v6408: "==1.0.1"
  espressif/esp_lcd_touch: "==1.2.1"
  espressif/esp_lcd_touch_gt911: "==1.2.1"
  espressif/esp_lcd_touch_st7123: "==1.0.2"
  espressif/i2c_bus: "==1.5.2"
  espressif/sensor_hub: "==0.1.5"
  espressif/usb: "==1.5.0"
