def dive = catch { [1].lazy.map { dive }.first }
dive
