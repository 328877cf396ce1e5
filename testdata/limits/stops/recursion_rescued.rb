def dive
  dive
rescue SystemStackError
  dive
end
dive
