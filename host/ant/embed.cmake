foreach(trail john-muir santa-fe los-altos)
  evopulse_embed(${PROJECT_SOURCE_DIR}/data/trails/${trail}.txt ${trail}.txt)
endforeach()
