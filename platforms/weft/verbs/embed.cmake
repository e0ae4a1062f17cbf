# Writes the bytes of LIBRARY, if it names one, to OUTPUT as an array in C.
if(LIBRARY)
  file(READ ${LIBRARY} digits HEX)
endif()
string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
file(WRITE ${OUTPUT} "const unsigned char ${NAME}_library[] = {${bytes} 0};\n"
  "const unsigned long ${NAME}_library_size = sizeof ${NAME}_library - 1;\n")
