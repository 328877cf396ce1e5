# Adds, multiplies and prints integers of thousands of digits.
low, high = 2, 1
200_000.times { low, high = high, low + high }
puts low.bit_length, (1..20_000).reduce(:*).to_s.length
