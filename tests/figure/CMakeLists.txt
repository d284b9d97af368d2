lamina_test(figure
  SOURCES legend_test.cpp
  LIBRARIES lamina_figure
)
