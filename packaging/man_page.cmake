# Installs the man page of PROGRAM. It is made from what the program says with --help, so the two agree.

function(ask_for_help result)
  execute_process(COMMAND ${PROGRAM} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${help}" PARENT_SCOPE)
endfunction()

# Headings end in a colon. An indented line is a term and its meaning if two spaces part them, or if the
# meaning is on the next line, and is otherwise an example.
function(append_as_roff help)
  string(REPLACE "\\" "\\e" text "\n${help}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REGEX REPLACE "\n    +" "  " text "${text}")
  string(REGEX REPLACE "\n([^ \n])" "\n.PP\n\\1" text "${text}")
  string(REGEX REPLACE "\n\\.PP\n([A-Z][A-Za-z ]*):\n" "\n.SS \\1\n" text "${text}")
  string(REGEX REPLACE "\n  (([^ \n]+ )+) +([^\n]+)" "\n.TP\n\\\\fB\\1\\\\fR\n\\\\&\\3" text "${text}")
  string(REGEX REPLACE "\n  ([^\n]+)" "\n.EX\n\\1\n.EE" text "${text}")
  string(REGEX REPLACE "\n+" "\n" text "${text}")
  string(STRIP "${text}" text)
  set(page "${page}${text}\n" PARENT_SCOPE)
endfunction()

# The help of the command that the arguments name, and then that of each command within it.
function(append_command)
  ask_for_help(help ${ARGN})
  append_as_roff("${help}")
  string(REGEX MATCH "\nCommands:(\n  [^\n]+)+" commands "${help}")
  string(REGEX MATCHALL "\n  [a-z-]+" commands "${commands}")
  foreach(command IN LISTS commands)
    string(STRIP ${command} command)
    string(JOIN " " heading ${ARGN} ${command})
    string(TOUPPER ${heading} heading)
    string(APPEND page ".SH ${heading}\n")
    append_command(${ARGN} ${command})
  endforeach()
  set(page "${page}" PARENT_SCOPE)
endfunction()

get_filename_component(name ${PROGRAM} NAME_WE)
string(TOUPPER ${name} title)
set(page ".TH ${title} 1 \"\" Lamina\n.SH NAME\n${name} \\- view and process image stacks\n.SH DESCRIPTION\n")
append_command()
string(APPEND page ".SH SEE ALSO\nThe manual begins at share/doc/lamina/README.md, under the prefix of this page.\n")

file(WRITE ${PROGRAM}.1 "${page}")
file(INSTALL ${PROGRAM}.1 DESTINATION ${CMAKE_INSTALL_PREFIX}/share/man/man1)
