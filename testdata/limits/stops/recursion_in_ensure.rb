def dive
  [1].each { dive }
ensure
  dive
end
dive
