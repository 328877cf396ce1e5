# Records with a private field are sorted and grouped by public ones.
token = File.read("private/token.txt")
records = [{ name: "b", key: token }, { name: "a", key: token }, { name: "cc", key: token }]
groups = records.sort_by { |record| record[:name] }.group_by { |record| record[:name].size }
File.write("outbox/result.txt", groups.transform_values { |list| list.map { |record| record[:name] } }.inspect + "\n")
