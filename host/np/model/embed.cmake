evopulse_embed(${CMAKE_CURRENT_LIST_DIR}/preparation.inc preparation.inc)
