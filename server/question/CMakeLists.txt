holdout_library(question
  SOURCES advice.cc digest.cc missing_cells.cc note.cc own_columns.cc requirement.cc validate.cc
  PUBLIC holdout_guard)
