class Key
  def hash = 1
end
table = {}
loop { table[Key.new] = 1 }
