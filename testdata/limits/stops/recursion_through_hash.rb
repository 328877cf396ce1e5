class Key
  def hash = { [Key.new] => 1 }.hash
end
Key.new.hash
