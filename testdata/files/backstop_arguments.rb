# The gate compares a call with its assessment by the call's own arguments, not an earlier one's.
def deep(n) = n.zero? ? [1].each { File.exist?("absent") } : deep(n - 1)
deep(20)
ENV["COLOUR"] = "blue"
puts ENV["COLOUR"]
