# prints: 1500
p Enumerator.new { |out| 1_500.times { out << "x" * 100_000 } }.count
