file(GLOB guards CONFIGURE_DEPENDS guards/*.cc)
holdout_library(team_guard SOURCES team_guard.cc ${guards} PUBLIC holdout_wire)
