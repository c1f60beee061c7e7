holdout_library(guard
  SOURCES advice.cc digest.cc note.cc own_columns.cc path.cc query.cc query_queue.cc
          release.cc requirement.cc validate.cc
  PUBLIC holdout_access holdout_mechanism holdout_query)
