# find_package(paradvise) gives one function:
#
#   paradvise_enable([TARGET...] [OPTIONS OPTION...])
#
# It turns the plugin on for those targets or, without any, for the targets defined after it in this
# folder and below. OPTIONS are the plugin's, such as "all" or "rules=vec-*". Sources that another
# compiler than GCC compiles are left alone.

get_filename_component(_paradvise_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(paradvise_PLUGIN "${_paradvise_prefix}/lib/paradvise.so" CACHE INTERNAL "")
set(paradvise_EXECUTABLE "${_paradvise_prefix}/bin/paradvise")
set(paradvise_INCLUDE_DIR "${_paradvise_prefix}/include")
unset(_paradvise_prefix)

function(paradvise_enable)
  cmake_parse_arguments(PARSE_ARGV 0 given "" "" OPTIONS)
  list(TRANSFORM given_OPTIONS PREPEND -fplugin-arg-paradvise-)

  # The link needs the plugin too, since under -flto the vectorizer runs there.
  set(compile "")
  set(link "")
  foreach(flag "-fplugin=${paradvise_PLUGIN}" ${given_OPTIONS})
    foreach(language C CXX Fortran)
      list(APPEND compile "$<$<COMPILE_LANG_AND_ID:${language},GNU>:${flag}>")
      list(APPEND link "$<$<LINK_LANG_AND_ID:${language},GNU>:${flag}>")
    endforeach()
  endforeach()

  if(NOT given_UNPARSED_ARGUMENTS)
    add_compile_options(${compile})
    add_link_options(${link})
  endif()
  foreach(target ${given_UNPARSED_ARGUMENTS})
    target_compile_options(${target} PRIVATE ${compile})
    target_link_options(${target} PRIVATE ${link})
  endforeach()
endfunction()
