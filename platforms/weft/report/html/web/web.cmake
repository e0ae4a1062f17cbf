# Compiles the reports' page into the program.
find_file(WEFT_CHART_JS chart.min.js PATHS /usr/share /usr/local/share
  PATH_SUFFIXES javascript/chart.js share/javascript/chart.js
  DOC "chart.min.js of Chart.js 3.9, as in Debian's libjs-chart.js")
if(NOT WEFT_CHART_JS)
  message(FATAL_ERROR "Chart.js 3.9 was not found. Install libjs-chart.js, "
    "or give the path of its chart.min.js in WEFT_CHART_JS.")
endif()
file(GLOB web_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*)
set(page_source ${CMAKE_CURRENT_BINARY_DIR}/page_text.cpp)
add_custom_command(OUTPUT ${page_source} DEPENDS ${web_files} ${WEFT_CHART_JS}
  COMMAND ${CMAKE_COMMAND} -DCHART_JS=${WEFT_CHART_JS} -DOUTPUT=${page_source}
    -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake VERBATIM)
weft_generated_source(weft_report ${page_source})
