find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets OpenGL)
find_package(nlohmann_json REQUIRED)
lamina_optimise_lightly()

add_library(lamina_ui STATIC)
target_link_libraries(lamina_ui PUBLIC lamina_batch lamina_figure lamina_regions Qt6::Widgets PRIVATE lamina_cluster Qt6::OpenGL nlohmann_json::nlohmann_json)
set_target_properties(lamina_ui PROPERTIES AUTOMOC ON)

# Qt's headers cost more to compile than any of these files. So they are precompiled, and each folder is one
# unit, unless the build asks for larger ones.
target_precompile_headers(lamina_ui PRIVATE
  <QApplication> <QBoxLayout> <QFileDialog> <QKeyEvent> <QLabel> <QMenu> <QPainter> <QTimer> <QToolButton>
  <filesystem> <set> <thread>
)
if(NOT CMAKE_UNITY_BUILD)
  set_target_properties(lamina_ui PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endif()

function(lamina_ui_folder folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE sources)
  target_sources(lamina_ui PRIVATE ${sources})
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endfunction()

lamina_ui_folder(.
  advice.cpp
  main_window.cpp
  player.cpp
  recipe_status.cpp
  viewer.cpp
)
lamina_ui_folder(batch
  batch_choices.cpp
  batch_desk.cpp
  batch_dialog.cpp
  batch_form.cpp
  batch_list.cpp
  batch_runner.cpp
)
lamina_ui_folder(canvas
  canvas.cpp
  display_path.cpp
  drawing.cpp
  gl_context.cpp
  gl_surface.cpp
  gl_surface_pool.cpp
  interop_renderer.cpp
  picture_panes.cpp
  refiner.cpp
  sketch.cpp
  slice_view.cpp
  voxel_probe.cpp
)
lamina_ui_folder(commands
  command_palette.cpp
  command_search.cpp
  commands.cpp
  help_menu.cpp
  shortcut_sheet.cpp
  view_actions.cpp
)
lamina_ui_folder(dialogs
  file_dialogs.cpp
  info_dialog.cpp
  properties_dialog.cpp
  raw_dialog.cpp
  save_dialog.cpp
  task_progress.cpp
)
lamina_ui_folder(figures
  canvas_legend.cpp
  channel_panels.cpp
  chip_row.cpp
  figure_actions.cpp
  figure_choices.cpp
  figure_dialog.cpp
  figure_form.cpp
  figure_preview.cpp
  figure_tasks.cpp
  sweep_field.cpp
)
lamina_ui_folder(files
  errand.cpp
  file_actions.cpp
  opener.cpp
  preferences.cpp
  saver.cpp
)
lamina_ui_folder(forms
  argument_rules.cpp
  choice_fields.cpp
  field.cpp
  form_row.cpp
  image_fields.cpp
  level_histogram.cpp
  number_fields.cpp
  range_slider.cpp
  routing_form.cpp
  size_field.cpp
  slider.cpp
  slider_scale.cpp
  step_form.cpp
  text_field.cpp
)
lamina_ui_folder(objects
  columns.cpp
  curves.cpp
  object_actions.cpp
  object_table.cpp
  plot_axis.cpp
  plot_panel.cpp
  plot_view.cpp
  row_list.cpp
  table_link.cpp
  table_panel.cpp
)
lamina_ui_folder(panels
  axis_bar.cpp
  channel_list.cpp
  colour_picker.cpp
  display_panel.cpp
  header_bar.cpp
  histogram_view.cpp
  notice_bar.cpp
  objects_bar.cpp
  status_bar.cpp
)
lamina_ui_folder(project
  autosave.cpp
  fields.cpp
  project.cpp
  project_actions.cpp
  view_fields.cpp
)
lamina_ui_folder(recipe
  card.cpp
  card_dragger.cpp
  recipe_actions.cpp
  recipe_document.cpp
  recipe_panel.cpp
  shell_command.cpp
  starting_recipes.cpp
  step_card.cpp
  step_list.cpp
  step_names.cpp
  step_text.cpp
)
lamina_ui_folder(regions
  region_actions.cpp
  region_desk.cpp
  region_dialog.cpp
  region_document.cpp
  region_list.cpp
  region_meter.cpp
  region_plot.cpp
  region_scene.cpp
  region_steps.cpp
  region_tool.cpp
)
lamina_ui_folder(theme
  flat_style.cpp
  icons.cpp
  theme.cpp
)
lamina_ui_folder(view
  axes.cpp
  camera.cpp
  depth_keeper.cpp
  histogram_heights.cpp
  readout.cpp
  view_state.cpp
)
lamina_ui_folder(views
  guides.cpp
  opacity_editor.cpp
  plane_layout.cpp
  sight_actions.cpp
  sight_bar.cpp
  sight_panel.cpp
  sight_panes.cpp
  sights.cpp
)
lamina_ui_folder(widgets
  arrange.cpp
  buttons.cpp
  label.cpp
)
lamina_ui_folder(workspace
  budget_menu.cpp
  panel_dock.cpp
  reception.cpp
  recovery_bar.cpp
  stack_closer.cpp
  stack_page.cpp
  stage.cpp
  tab_row.cpp
  welcome.cpp
  window_actions.cpp
  workspace.cpp
)
