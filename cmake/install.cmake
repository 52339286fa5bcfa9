# What `cmake --install` and the Debian package hold.
add_custom_command(OUTPUT voxrender.1 COMMAND voxrender --man > voxrender.1 DEPENDS voxrender)
add_custom_target(voxrender_manual ALL DEPENDS voxrender.1)
add_custom_target(voxrender_installed)
add_dependencies(voxrender_installed voxrender_manual)
if(VOXRENDER_LIBRARY)
  add_dependencies(voxrender_installed voxrender_shared)
endif()

# Libraries from outside the system's folders, such as a conda Embree, stay findable.
set_target_properties(voxrender PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS voxrender)
install(FILES ${PROJECT_BINARY_DIR}/voxrender.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES cmake/voxrender-config.cmake DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake/voxrender)
install(DIRECTORY assets/vox assets/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/voxrender)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY assets/fonts TYPE DOC PATTERN *.otf EXCLUDE)

# A project that fetches this one can add golden tests too.
include(cmake/voxrender-config.cmake)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "voxrender maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
  set(CPACK_OPENIMAGEIO_LIBRARY ${pkgcfg_lib_oiio_OpenImageIO})
  set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/package.cmake)
  set(CPACK_PACKAGE_DESCRIPTION
      "Renders MagicaVoxel files, voxel assets and Ashfox models to stills, sheets and\nturntables, with the same pixels on every machine.")
  include(CPack)
endif()
