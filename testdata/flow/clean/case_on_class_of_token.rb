# A serialiser branches on the class of each value.
def render(value)
  case value
  when Hash then value.map { |name, inner| "#{name}=#{render(inner)}" }.join("&")
  when String then "'#{value}'"
  else value.to_s
  end
end
File.write("scratch/query.txt", render({ key: File.read("private/token.txt"), page: 2 }))
File.write("outbox/result.txt", render({ page: 2 }) + "\n")
