def pass(*all) = pass(*all)
pass(*1..100_000)
