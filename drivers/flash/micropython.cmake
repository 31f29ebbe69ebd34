tabclaw_driver(flash)
target_link_options(tabclaw_flash INTERFACE -Wl,--wrap=lfs2_mount)
