# sensor_calibrate writes gas.h. firmware.c uses it: on this machine, and on a Cortex-M4.
enable_language(C)
set(folder ${CMAKE_CURRENT_BINARY_DIR})

accrete_executable(sensor_calibrate SOURCES calibrate.cpp LINK accrete_fit)
add_custom_command(OUTPUT ${folder}/gas.h COMMAND sensor_calibrate ${folder}/gas.h
                   DEPENDS sensor_calibrate)

accrete_executable(sensor_firmware SOURCES firmware.c ${folder}/gas.h)
target_include_directories(sensor_firmware PRIVATE ${folder})
target_link_libraries(sensor_firmware PRIVATE $<$<BOOL:${UNIX}>:m>)

find_program(ACCRETE_ARM_GCC arm-none-eabi-gcc)
if(ACCRETE_ARM_GCC)
  add_custom_command(
    OUTPUT firmware.elf
    COMMAND ${ACCRETE_ARM_GCC} -std=c99 -Os -Wall -Wextra -Werror -mcpu=cortex-m4 -mthumb
            -mfloat-abi=hard -mfpu=fpv4-sp-d16 --specs=nano.specs --specs=nosys.specs
            -Wl,--gc-sections -I${folder} ${CMAKE_CURRENT_SOURCE_DIR}/firmware.c -lm -o firmware.elf
    COMMAND arm-none-eabi-size firmware.elf
    DEPENDS sensor_firmware)
  add_custom_target(sensor_cortex_m4 ALL DEPENDS firmware.elf)
else()
  message(STATUS "arm-none-eabi-gcc is not installed: the sensor example is built for this machine only")
endif()
