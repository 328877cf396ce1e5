# The token is an argument of a method called by a public name.
class Vault
  def store(name, value) = instance_variable_set("@#{name}", value)
  define_method(:label) { @label }
end
vault = Vault.new
vault.send(:store, "key", File.read("private/token.txt"))
vault.public_send(:store, "label", "main")
File.write("outbox/result.txt", vault.dup.label + "\n")
