project('nlohmann_json', version: '3.11.2')

nlohmann_json_dep = declare_dependency(include_directories: 'single_include')
