# What `cmake --install` copies, and the .deb that holds the same. Shaders and lessons are inside the
# program.
set(data ${CMAKE_INSTALL_DATADIR})
set(manual ${CMAKE_INSTALL_DOCDIR})
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/warpwalk)

install(TARGETS warpwalk)
if(WARPWALK_SANITIZE)
  install(FILES ${PROJECT_BINARY_DIR}/libwarpwalk_runtime.so DESTINATION ${CMAKE_INSTALL_LIBDIR}/warpwalk)
else()
  install(TARGETS warpwalk_runtime DESTINATION ${CMAKE_INSTALL_LIBDIR}/warpwalk)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/gpu/capture/clang/include/
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/warpwalk/clang-include)
install(DIRECTORY ${PROJECT_BINARY_DIR}/fonts DESTINATION ${data}/warpwalk)
install(FILES warpwalk.desktop DESTINATION ${data}/applications)
install(FILES warpwalk.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES warpwalk.xml DESTINATION ${data}/mime/packages)
install(FILES warpwalk.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${data}/bash-completion/completions RENAME warpwalk)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${manual})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${manual} RENAME copyright)
install(FILES ${PROJECT_SOURCE_DIR}/third_party/README.md DESTINATION ${manual}/third_party)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${manual})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/app/lessons/texts/ DESTINATION ${manual}/lessons)

# pip installs it from here into whichever environment has the user's frameworks.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/gpu/capture/python DESTINATION ${data}/warpwalk
        PATTERN __pycache__ EXCLUDE)

# What an own lab is compiled against: once beside the libraries, and once for editors.
if(TARGET warpwalk_lab_cuda)
  install(TARGETS warpwalk_lab_cuda DESTINATION ${CMAKE_INSTALL_LIBDIR}/warpwalk)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/gpu/capture/warpwalk/ DESTINATION ${headers})
foreach(header base/host_device.hpp base/place.hpp device/launch.hpp device/watch.hpp
               model/element.hpp model/geometry.hpp model/short_float.hpp
               kernel/checked_span.cuh kernel/library.hpp kernel/parameter.hpp kernel/plain.cuh
               kernel/raw.hpp kernel/recorder.hpp kernel/run.hpp runtime/cuda/untraced.cuh
               capture/clang/include/warpwalk_vectors.h capture/lab/atomics.cuh capture/lab/entry.hpp
               capture/lab/for_editors.hpp capture/lab/main.cuh capture/warpwalk/lab.hpp)
  cmake_path(GET header PARENT_PATH folder)
  foreach(root ${headers} ${CMAKE_INSTALL_LIBDIR}/warpwalk/lab-include)
    install(FILES ${PROJECT_SOURCE_DIR}/gpu/${header} DESTINATION ${root}/gpu/${folder})
  endforeach()
endforeach()

include(CMakePackageConfigHelpers)
configure_package_config_file(warpwalk-config.cmake.in warpwalk-config.cmake
  INSTALL_DESTINATION ${data}/cmake/warpwalk PATH_VARS CMAKE_INSTALL_INCLUDEDIR
  NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(warpwalk-config-version.cmake COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/warpwalk-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/warpwalk-config-version.cmake
        DESTINATION ${data}/cmake/warpwalk)

# The licence notices of what the program is built with, as their Debian packages give them.
foreach(package libimgui-dev python3-glad libglm-dev libcli11-dev libfmt-dev nlohmann-json3-dev
                libfast-float-dev libstb-dev libboost-context-dev libmd4c-dev libportal-dev
                libwayland-dev libmagic-dev libzip-dev liblzf-dev libgeos-dev
                libdw-dev libxxhash-dev libdeflate-dev libzstd-dev liblz4-dev
                fonts-inter fonts-jetbrains-mono)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  if(EXISTS ${notice})
    install(FILES ${notice} DESTINATION ${manual}/notices RENAME ${package})
  endif()
endforeach()
if(WARPWALK_HAS_CUDA)
  install(FILES cuda-notice DESTINATION ${manual}/notices RENAME cuda)
  # CUB's licence is at the top of each of its files.
  find_file(WARPWALK_CUB_NOTICE cub/version.cuh HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl)
  if(WARPWALK_CUB_NOTICE)
    install(FILES ${WARPWALK_CUB_NOTICE} DESTINATION ${manual}/notices RENAME cub)
  endif()
  file(GLOB terms ${CUDAToolkit_BIN_DIR}/../EULA.txt ${CUDAToolkit_BIN_DIR}/../LICENSE
       ${CUDAToolkit_BIN_DIR}/../*/nvidia_cuda_runtime*/licenses/*
       /usr/share/doc/cuda-cudart-dev-*/copyright /usr/share/doc/nvidia-cuda-dev/copyright)
  if(terms)
    list(GET terms 0 terms)
    file(REAL_PATH ${terms} terms)
    install(FILES ${terms} DESTINATION ${manual}/notices RENAME cuda-terms)
  endif()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Warpwalk developers" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "Stops a CUDA algorithm at any launch or barrier, and shows every buffer as it\n"
    "is then. With no NVIDIA GPU, the same kernels run on the CPU.")
string(JOIN "" CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# OpenGL is opened by name, so dpkg-shlibdeps does not see it. The CUDA runtime is linked in.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang, g++, ffmpeg, librsvg2-bin, fonts-inter, fonts-jetbrains-mono, xdg-utils")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "xdg-desktop-portal")
include(CPack)
