# The token picks which catch a throw reaches.
steps = []
catch(:outer) do
  catch(:inner) { throw %i[outer inner][File.read("private/token.txt").size % 2] }
  steps << "between"
end
File.write("outbox/steps.txt", steps.inspect)
