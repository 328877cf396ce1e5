class Echo
  def write(text) = puts(text)
end
$stdout = Echo.new
puts 1
