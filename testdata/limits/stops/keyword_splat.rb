def grow(**all) = grow(**all, "k#{all.size}": 1)
grow
