def dive = [2, 1].sort { dive }
dive
