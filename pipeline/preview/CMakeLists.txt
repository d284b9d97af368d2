add_library(lamina_preview STATIC
  chores.cpp
  locate.cpp
  objects.cpp
  patches.cpp
  previewer.cpp
  referee.cpp
  request.cpp
  sightings.cpp
  studio.cpp
  subject.cpp
  survey.cpp
  table_rows.cpp
  tally.cpp
  task.cpp
)
target_link_libraries(lamina_preview PUBLIC lamina_pipeline)
set_target_properties(lamina_preview PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
