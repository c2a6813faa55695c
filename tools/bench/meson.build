subdir('cpp')
subdir('rust')
