# For adjutant assess: the worst call hides in a method, behind a branch, in a loop.
require "sample"

def tidy(path)
  if path.end_with?(".tmp")
    delete_file(path, reason: "temporary")
  else
    puts read_file(path)
  end
end

%w[notes.txt build.tmp].each { |path| tidy(path) }
