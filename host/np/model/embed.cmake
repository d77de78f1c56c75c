evopulse_embed(${CMAKE_CURRENT_LIST_DIR}/preparation.inc preparation.inc)
evopulse_embed(${CMAKE_CURRENT_LIST_DIR}/export.c.in export.c.in)
