# prints: 0
buffer = +""
4.times { 300.times { buffer << "x" * 100_000 }; buffer.clear }
p buffer.size
