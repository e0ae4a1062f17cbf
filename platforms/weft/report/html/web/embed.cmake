# Fills page.html with the style sheet, CHART_JS and the scripts, and writes it to OUTPUT as C++.
cmake_minimum_required(VERSION 3.22)
set(folder ${CMAKE_CURRENT_LIST_DIR})

file(READ ${folder}/page.css style)
file(READ ${CHART_JS} script)
string(APPEND script "\n(() => {\n\"use strict\";\n")
foreach(name dom units axes charts parts load_map scenario bill chips over_time library programs jobs run sweep_charts sweep search bench scorecard main)
  file(READ ${folder}/${name}.js text)
  string(APPEND script "${text}")
endforeach()
string(APPEND script "})();\n")
if(script MATCHES "</script|<!--")
  message(FATAL_ERROR "A script holds '${CMAKE_MATCH_0}', which would break the page")
endif()

# The page's policy lets only this script run. It names the script by its SHA-256, in base 64.
file(WRITE ${OUTPUT}.js "${script}")
execute_process(COMMAND python3 -c
  "import base64, hashlib, sys; print(base64.b64encode(hashlib.sha256(sys.stdin.buffer.read()).digest()).decode())"
  INPUT_FILE ${OUTPUT}.js OUTPUT_VARIABLE script_hash OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)

set(data ")weft_page\";\n}\nstd::string_view page_after_data() {\n  return R\"weft_page(")
file(READ ${folder}/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE ${OUTPUT} "#include <string_view>\nnamespace weft::report {\n"
  "std::string_view page_before_data() {\n  return R\"weft_page(${page})weft_page\";\n}\n}\n")
