target_sources(lamina_io PRIVATE
  raw.cpp
)
