def grow(*all) = grow(*all, *all)
grow(1)
