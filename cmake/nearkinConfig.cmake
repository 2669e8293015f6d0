# For find_package(nearkin). The target to link is nearkin::nearkin.
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/nearkinTargets.cmake)
