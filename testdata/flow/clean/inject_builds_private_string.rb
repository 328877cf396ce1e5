# A fold over public parts carries the token along.
line = %w[a b c].inject(File.read("private/token.txt")) { |text, part| "#{text}/#{part}" }
File.write("scratch/line.txt", line)
File.write("outbox/result.txt", "folded\n")
