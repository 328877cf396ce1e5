require "json"
class Node
  def to_json(*) = JSON.generate([Node.new])
end
Node.new.to_json
