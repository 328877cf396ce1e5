require "csv"
tables = []
loop { tables << CSV.parse("a,b\n" + "1,2\n" * 1000, headers: true).each { it["a"] << "x" * 100 } }
