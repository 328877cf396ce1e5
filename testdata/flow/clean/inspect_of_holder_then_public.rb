# An object that holds the token is inspected and pretty-printed.
Job = Struct.new(:name, :key)
job = Job.new("sync", File.read("private/token.txt"))
File.write("scratch/job.txt", job.inspect + job.to_h.to_s)
pp job
File.write("outbox/result.txt", job.name + "\n")
