class Amount
  def coerce(other) = [other + self, 1]
end
1 + Amount.new
