# Public random numbers are drawn after the token was used.
File.write("scratch/key.txt", File.read("private/token.txt").reverse)
srand(7)
File.write("outbox/result.txt", "#{rand(100)} #{[1, 2, 3].shuffle(random: Random.new(1)).size}\n")
