# A block writes the token to an open scratch file among public lines.
token = File.read("private/token.txt")
File.open("scratch/log.txt", "w") do |log|
  %w[a b].each { |step| log.puts "#{step} #{token}" }
  log << token << "\n"
end
File.write("outbox/result.txt", "logged\n")
