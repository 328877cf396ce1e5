# A delegator and a forwarder pass the token on.
require "forwardable"
class Stack
  extend Forwardable
  def_delegators :@items, :push, :size, :first
  def initialize = @items = []
end
stack = Stack.new
stack.push("a")
stack.push(File.read("private/token.txt"))
File.write("outbox/result.txt", "#{stack.size} #{stack.first}\n")
