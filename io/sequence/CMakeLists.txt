target_sources(lamina_io PRIVATE members.cpp names.cpp numbering.cpp selection.cpp sequence.cpp sequence_source.cpp slices.cpp)
