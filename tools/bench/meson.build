subdir('cpp')
subdir('rust')
subdir('python')
