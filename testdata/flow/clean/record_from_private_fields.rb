# An object of the script's own class is built from private fields.
require "json"
class Holder
  attr_reader :owner, :kind
  def initialize(owner:, kind: "person") = (@owner, @kind = owner, kind)
  def to_s = "#{kind} #{owner}"
end
holder = Holder.new(owner: JSON.parse(File.read("private/account.json"))["owner"])
File.write("scratch/holder.txt", holder)
File.write("outbox/result.txt", holder.kind + "\n")
