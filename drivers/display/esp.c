// MIPI DSI through ESP-IDF. The CPU does all copying, since the P4's DMA2D and PPA can hang.
#include "common/esp.h"
#include "display/backend.h"
#include "display/esp.h"
#include "esp_check.h"
#include "esp_lcd_ili9881c.h"
#include "esp_lcd_mipi_dsi.h"
#include "esp_lcd_panel_ops.h"
#include "esp_lcd_st7123.h"
#include "esp_ldo_regulator.h"

// The Tab5's own start-up commands, from its board support package. They need the headers above.
#include "disp_init_data.h"
#include "disp_init_data_1.h"
#include "disp_init_data_st7121.h"

#define TAG "display"
#define LANES 2
#define PHY_LDO_CHANNEL 3
#define PHY_MILLIVOLTS 2500

// The fields that both vendors' configurations have.
#define VENDOR(table) \
    .init_cmds = table, .init_cmds_size = sizeof(table) / sizeof(table[0]), \
    .mipi_config.dsi_bus = bus, .mipi_config.dpi_config = &video

static esp_lcd_panel_handle_t handle;
static frame_row_t *shown;

static esp_err_t new_panel(const panel_t *panel, esp_lcd_dsi_bus_handle_t bus, esp_lcd_panel_io_handle_t io) {
    const esp_lcd_dpi_panel_config_t video = {
        .dpi_clk_src = MIPI_DSI_DPI_CLK_SRC_DEFAULT,
        .dpi_clock_freq_mhz = panel->pixel_clock_mhz,
        .in_color_format = LCD_COLOR_FMT_RGB565,
        .num_fbs = 1,
        .video_timing = {
            .h_size = FRAME_WIDTH,
            .v_size = FRAME_HEIGHT,
            .hsync_pulse_width = panel->horizontal.sync,
            .hsync_back_porch = panel->horizontal.back_porch,
            .hsync_front_porch = panel->horizontal.front_porch,
            .vsync_pulse_width = panel->vertical.sync,
            .vsync_back_porch = panel->vertical.back_porch,
            .vsync_front_porch = panel->vertical.front_porch,
        },
    };
    esp_lcd_panel_dev_config_t device = {
        .reset_gpio_num = -1, // The reset line is behind an expander.
        .rgb_ele_order = LCD_RGB_ELEMENT_ORDER_RGB,
        .bits_per_pixel = 16,
    };
    if (panel->model == PANEL_ILI9881C) {
        ili9881c_vendor_config_t ili9881c = { VENDOR(disp_init_data_ili9881c), .mipi_config.lane_num = LANES };
        device.vendor_config = &ili9881c;
        return esp_lcd_new_panel_ili9881c(io, &device, &handle);
    }
    st7123_vendor_config_t st7123 = { VENDOR(disp_init_data_st7123) };
    st7123_vendor_config_t st7121 = { VENDOR(disp_init_data_st7121) };
    device.vendor_config = panel->model == PANEL_ST7123 ? &st7123 : &st7121;
    return esp_lcd_new_panel_st7123(io, &device, &handle);
}

static esp_err_t start(const panel_t *panel, void **frame) {
    // phy_clk_src stays 0: the macro for its default aborts on revision 3 silicon.
    const esp_lcd_dsi_bus_config_t bus_config = { .num_data_lanes = LANES, .lane_bit_rate_mbps = panel->lane_mbps };
    const esp_ldo_channel_config_t supply_config = { .chan_id = PHY_LDO_CHANNEL, .voltage_mv = PHY_MILLIVOLTS };
    const esp_lcd_dbi_io_config_t io_config = { .lcd_cmd_bits = 8, .lcd_param_bits = 8 };
    esp_ldo_channel_handle_t supply;
    esp_lcd_dsi_bus_handle_t bus;
    esp_lcd_panel_io_handle_t io;

    ESP_RETURN_ON_ERROR(esp_ldo_acquire_channel(&supply_config, &supply), TAG, "PHY supply");
    ESP_RETURN_ON_ERROR(esp_lcd_new_dsi_bus(&bus_config, &bus), TAG, "DSI bus");
    ESP_RETURN_ON_ERROR(esp_lcd_new_panel_io_dbi(bus, &io_config, &io), TAG, "command link");
    ESP_RETURN_ON_ERROR(new_panel(panel, bus, io), TAG, "panel driver");
    ESP_RETURN_ON_ERROR(esp_lcd_panel_reset(handle), TAG, "reset");
    ESP_RETURN_ON_ERROR(esp_lcd_panel_init(handle), TAG, "start-up commands");
    ESP_RETURN_ON_ERROR(esp_lcd_panel_invert_color(handle, false), TAG, "inversion");
    // The ST7123's table leaves the picture mirrored both ways.
    ESP_RETURN_ON_ERROR(esp_lcd_panel_mirror(handle, false, false), TAG, "mirror");
    ESP_RETURN_ON_ERROR(esp_lcd_panel_disp_on_off(handle, true), TAG, "display on");
    return esp_lcd_dpi_panel_get_frame_buffer(handle, 1, frame);
}

int display_open(const panel_t *panel, frame_row_t **frame) {
    void *pixels = NULL;
    int result = hal_errno(start(panel, &pixels));
    *frame = shown = pixels;
    return result;
}

int display_turn(bool is_on) {
    return hal_errno(esp_lcd_panel_disp_on_off(handle, is_on));
}

void display_present(const uint16_t *picture, frame_area_t area, int turns) {
    if (shown && frame_copy(shown, picture, area, turns) == 0) {
        area = frame_on_panel(area, turns);
        // Given its own frame buffer, the driver copies nothing and writes those rows out of the cache.
        esp_lcd_panel_draw_bitmap(handle, 0, area.top, FRAME_WIDTH, area.bottom + 1, shown);
    }
}
