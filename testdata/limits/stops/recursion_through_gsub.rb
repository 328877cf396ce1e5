def dive = "a".gsub(/a/) { dive }
dive
