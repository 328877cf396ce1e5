# No data flows here: the call is judged by the subject that it declares.
require "sample"

begin
  remove_path(path: "/etc/passwd")
rescue RiskFlowRejectedError
  puts "not that one"
end
delete_file("/tmp/scratch.txt")
