find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)
lamina_optimise_lightly()

add_library(lamina_ui_recipe STATIC
  argument_rules.cpp
  buttons.cpp
  card.cpp
  card_dragger.cpp
  choice_fields.cpp
  command_palette.cpp
  command_search.cpp
  field.cpp
  form_row.cpp
  image_fields.cpp
  look.cpp
  number_fields.cpp
  recipe_actions.cpp
  recipe_document.cpp
  recipe_panel.cpp
  routing_form.cpp
  shell_command.cpp
  size_field.cpp
  slider.cpp
  slider_scale.cpp
  step_card.cpp
  step_form.cpp
  step_list.cpp
  step_names.cpp
  step_text.cpp
)
# Qt's headers cost more to compile than any of these files.
set_target_properties(lamina_ui_recipe PROPERTIES AUTOMOC ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 9)
target_link_libraries(lamina_ui_recipe PUBLIC lamina_pipeline Qt6::Widgets)
