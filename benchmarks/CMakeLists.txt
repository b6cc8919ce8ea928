accrete_executable(race_ours SOURCES race/ours.cpp)
accrete_executable(read_table SOURCES reading/read_table.cpp NEEDS FastFloat LINK FastFloat::fast_float)
