[[(..2), -20], [(...2), 1], [(...2), -6], [(1..), 20], [(1...), 1]].each do |range, sought|
  tried = []
  found = range.bsearch { |n| (tried << n).last >= sought }
  p [found, tried.first(4)]
end
