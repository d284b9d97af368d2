target_sources(lamina_io PRIVATE members.cpp numbering.cpp selection.cpp sequence.cpp sequence_source.cpp slices.cpp)
