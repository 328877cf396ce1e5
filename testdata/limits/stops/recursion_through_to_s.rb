class Name
  def to_s = format("%s", Name.new)
end
puts Name.new
