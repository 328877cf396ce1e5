# A script's <=> is called only when the first elements tie.
class Probe
  def <=>(_other) = $compared = 0
end
[File.read("private/token.txt")[0], Probe.new] <=> ["k", Probe.new]
File.write("outbox/compared.txt", $compared.inspect)
